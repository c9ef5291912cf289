-- Written by `lurcher definitions`. Run that again when content/game.ron changes.

declare extern type Vector with
  --- How far the vector goes to the right.
  x: number
  --- How far the vector goes up.
  y: number
  --- Returns the vector's length.
  function length(self): number
  --- Returns a vector of length 1 in the same direction. A zero vector stays zero.
  function unit(self): Vector
  --- Returns the dot product, which is above 0 when the two vectors are less than 90 degrees apart.
  function dot(self, other: Vector): number
  --- Returns the vector turned counterclockwise by `radians`.
  function rotate(self, radians: number): Vector
  --- Returns the vector's direction, in radians counterclockwise from the right, from -π to π.
  function angle(self): number
  function __add(self, other: Vector): Vector
  function __sub(self, other: Vector): Vector
  function __mul(self, other: number | Vector): Vector
  function __div(self, other: number | Vector): Vector
  function __unm(self): Vector
end

declare extern type Body with
  --- Where the body is, in meters, with y up.
  position: Vector
  --- The body's velocity, in meters a second.
  velocity: Vector
  --- The direction that the body looks in, as a vector of length 1.
  facing: Vector
  --- The direction that a player is steering in, as a vector of length 0 to 1.
  stick: Vector
  --- The body's width and height, in meters.
  size: Vector
  --- The middle of the body.
  center: Vector
  --- The body's mass, in kilograms.
  mass: number
  --- The name that the game gave the body, or else the body's id.
  name: string
  --- The name of the enemy's state, or nil for a body with no script. For `me` it is the state that is running, and for any other enemy it is the state as the tick began.
  state: string?
  --- The name of the step of a sequence that the enemy is at, or nil if that step has no name. For an enemy other than `me`, it is the step as the tick began.
  step: string?
  --- Returns whether the body has this tag.
  function has_tag(self, tag: string): boolean
  --- Returns the nearest other body with this tag, or nil. If two are equally near, the one that was returned last time wins, and otherwise the first by name.
  function nearest(self, tag: string): Body?
  --- Returns a list of the other bodies with this tag within `radius` meters, nearest first.
  function nearby(self, tag: string, radius: number): { Body }
  --- Returns the distance in meters from the body's position to `point`.
  function distance_to(self, point: Vector | Body | Node): number
  --- Returns the direction from the body's position to `point`, as a vector of length 1. The vector is zero if the body is at `point`.
  function direction_to(self, point: Vector | Body | Node): Vector
  --- Returns where the body is going to be. The mode `"position"` gives where the body is now. `"velocity"` adds `lead` seconds of its velocity. `"intent"` also adds `stick_lead` meters along its stick. A lead that is left out is 0.
  function predict(self, mode: string, lead: number?, stick_lead: number?): Vector
  --- Returns whether the shape of `attack`, made by this body as it stands and faces now, would reach `other`, with no wall between them.
  function would_hit(self, attack: string, other: Body): boolean
  --- Returns whether no wall is between the body's center and `point`. If `point` is a body, that body's center is used.
  function can_see(self, point: Vector | Body | Node): boolean
  --- Returns the point at which a wall stops a ray from the body's center along `direction`, or nil if no wall is within `range` meters.
  function raycast(self, direction: Vector, range: number): Vector?
  --- Whether the body stands on a floor.
  grounded: boolean
  --- The body's running speed, in meters a second.
  speed: number
  --- How high the body can jump, in meters.
  jump_height: number
  --- Returns the nearest node whose circle the body is in, or nil.
  function circle(self): Node?
end

declare extern type Me extends Body with
  --- The seconds since this enemy's first tick.
  time: number
  --- The seconds that this enemy has been in its current state. It is 0 on the state's first call.
  state_time: number
  --- The seconds since this enemy last thought. That is one tick, unless the enemy has a `think_rate` or has slept.
  dt: number
  --- Slides an aim onto the player as this enemy closes in, and returns that aim. The aim is `ahead` at a distance of `blend_cap` meters or more, halfway between the two at half of that, and `player` at 0. A cap of 0 always gives `ahead`.
  function lerp_to_player(self, player: Vector | Body | Node, ahead: Vector | Body | Node, blend_cap: number): Vector
  --- Pushes this enemy for this tick, with a force in newtons. Several pushes add up.
  function push(self, force: Vector): ()
  --- Pushes this enemy toward `point` with `force` newtons. A negative force pushes it away.
  function push_toward(self, point: Vector | Body | Node, force: number): ()
  --- Gives this enemy one sudden shove, in newton-seconds. Several impulses add up.
  function impulse(self, impulse: Vector): ()
  --- Gives this enemy one sudden shove toward `point`, of `strength` newton-seconds, as for a punch.
  function impulse_toward(self, point: Vector | Body | Node, strength: number): ()
  --- Moves this enemy at `velocity` for this tick, with no momentum. The last call in a tick wins.
  function move(self, velocity: Vector): ()
  --- Makes this enemy look along `direction`. A zero vector changes nothing.
  function face(self, direction: Vector): ()
  --- Sets the timer called `name` to run out in `seconds`. A timer keeps running when the state changes.
  function set_timer(self, name: string, seconds: number): ()
  --- Returns the seconds left on a timer or a cooldown. The result is 0 if the timer has run out or was never set.
  function timer(self, name: string): number
  --- Returns true if the timer called `name` has run out, and in that case sets it to `seconds` again.
  function cooldown(self, name: string, seconds: number): boolean
  --- Stops this enemy from thinking until an event comes, an action ends, or `seconds` have passed. Meanwhile the enemy keeps up this tick's force or velocity. Use it in plain states. In a sequence, use `wait`.
  function sleep(self, seconds: number?): ()
  --- Stays in this step of a sequence until the step is `seconds` old. With no `seconds`, it stays for this tick.
  function wait(self, seconds: number?): ()
  --- Stays in this step of a sequence until `event` comes or `seconds` have passed. Returns true once the event has come.
  function wait_for(self, event: string, seconds: number?): boolean
  --- Starts one of the game's actions, unless that action is already under way, and returns its status. The status is `"running"`, and at the end it is `"done"` or `"failed"` for one call. A step of a sequence waits for the action, and gets nil after that call. Leaving the state cancels the action. An [attack](fights.md#attacks) is an action, and may be given a table of numbers for this one time, such as `{ startup = 0.3 }`.
  function act(self, action: string, ...: any): string?
  --- Fires one projectile of this kind, from `from` or else from this enemy's center. Call it as often as a pattern needs, up to 10,000 times in a tick.
  function fire(self, kind: string, velocity: Vector, from: (Vector | Body | Node)?): ()
  --- Returns a list of the projectiles within `radius` meters, nearest first, or only those of one `kind`. Each has a `kind`, a `position`, a `velocity`, a `radius` and an `owner`, and is `hostile` if it can hit this enemy.
  function projectiles(self, radius: number, kind: string?): { Projectile }
  --- Returns the hostile projectile that would hit this enemy first if the enemy stood still for `seconds`, or nil. A projectile that passes within `margin` meters counts as a hit. The result is as for `projectiles`, with the `seconds` until the hit. Walls and gravity are left out.
  function incoming(self, seconds: number, margin: number?): Projectile?
  --- Asks the game to change a field of this enemy's body, which the vocabulary must mark `settable`. The new value shows on the next tick, and lasts. With nil, the field goes back to the value that the body started with.
  function set(self, field: string, value: any?): ()
  --- Asks the game to put this enemy at `point` at once.
  function teleport(self, point: Vector | Body | Node): ()
  --- Asks the game to remove this enemy after this tick, with no death and no respawn.
  function despawn(self): ()
  --- The body that spawned or fired this one. It is nil if there is none, and while that body is absent.
  owner: Body?
  --- Shows this enemy in a color for this tick: `"red"`, `"orange"`, `"yellow"`, `"green"`, `"blue"`, `"purple"`, `"pink"`, `"white"`, `"gray"`, or a code such as `"#ff8800"`.
  function tint(self, color: string): ()
  --- Makes this enemy blink for this tick.
  function flash(self): ()
  --- Shows a symbol or a word over this enemy for this tick.
  function icon(self, text: string): ()
  --- Shows a bar over this enemy for this tick. It is empty at 0, and full at 1 or more.
  function meter(self, fraction: number): ()
  --- Marks a disk as dangerous for this tick. The mark hurts no one.
  function danger_circle(self, at: Vector | Body | Node, radius: number): ()
  --- Marks the lane from this enemy's center to `to` as dangerous for this tick. The lane is `width` meters wide, or else as wide as the enemy. The mark hurts no one.
  function danger_line(self, to: Vector | Body | Node, width: number?): ()
  --- Returns the name with the highest score, or nil if no score is above 0. So that the enemy does not dither, the name that it last chose from the same names counts for more, by the share `loyalty`, which is 0.25 by default.
  function choose(self, scores: Weights, loyalty: number?): string?
  --- Makes this enemy go at the velocity `desired`, but no faster than its `speed`. With no `force`, the enemy takes that velocity at once, as with `move`. With a `force`, it pushes with at most that many newtons. The functions below return desired velocities, which you can multiply by weights and add up.
  function steer(self, desired: Vector, force: number?): ()
  --- Returns a velocity at full speed toward `point`.
  function seek(self, point: Vector | Body | Node): Vector
  --- Returns a velocity at full speed away from `point`.
  function flee(self, point: Vector | Body | Node): Vector
  --- Returns a velocity toward `point` that slows to a stop over the last `slow_radius` meters, which is 1 by default.
  function arrive(self, point: Vector | Body | Node, slow_radius: number?): Vector
  --- Returns a velocity away from where `threat` is going. It looks up to `lead` seconds ahead, which is 1 by default.
  function evade(self, threat: Body, lead: number?): Vector
  --- Returns a velocity that goes onward at full speed, and turns smoothly at random.
  function wander(self): Vector
  --- Returns a velocity that circles `point` at `radius` meters. It goes counterclockwise, or clockwise if `radius` is negative.
  function orbit(self, point: Vector | Body | Node, radius: number): Vector
  --- Returns a velocity away from `point` inside `near` meters, toward `point` beyond `far` meters, and zero in between.
  function keep_range(self, point: Vector | Body | Node, near: number, far: number): Vector
  --- Returns a velocity away from the bodies with this tag within `radius` meters. The nearer a body is, the more it counts.
  function separate(self, tag: string, radius: number): Vector
  --- Returns the mean velocity of the bodies with this tag within `radius` meters.
  function align(self, tag: string, radius: number): Vector
  --- Returns a velocity toward the middle of the bodies with this tag within `radius` meters.
  function cohere(self, tag: string, radius: number): Vector
  --- Returns a sideways velocity that dodges a body with this tag, if this enemy would run into one within `seconds`. Otherwise the velocity is zero.
  function avoid_bodies(self, tag: string, seconds: number): Vector
  --- Returns the velocity `desired`, turned just enough that this enemy's whole width is clear of walls and hazards for `reach` meters. It looks no further than what the enemy is after, so a wall behind that does not turn it away. That is the point last given to `seek` or `arrive`, or a body from `nearest` or `target`.
  function avoid_walls(self, desired: Vector, reach: number): Vector
  --- Returns the point to aim at so that a shot of this `speed` meets `target`, or nil if the shot cannot meet it.
  function intercept(self, target: Body, speed: number): Vector?
  --- Returns a velocity toward each of `points` in turn, and after the last point, toward the first again. The enemy goes on to the next point once it is within its own width of the current one, and it remembers its place in the list.
  function follow_path(self, points: { Vector | Body | Node }): Vector
  --- Returns the nearest body with this tag that has been in view for `delay` seconds without a break, or nil. A body is in view if it is within `range` meters, in a cone `degrees` wide around this enemy's `facing`, and not behind a wall. Call it on every tick. The player sees the cone.
  function look_for(self, tag: string, range: number, degrees: number, delay: number?): Body?
  --- Where `look_for` last found a body, or where this enemy last heard a noise. It is nil if neither has happened.
  last_known: Vector?
  --- Makes a sound. On the next tick, the enemies within `radius` meters get the event `noise`.
  function make_noise(self, radius: number): ()
  --- Returns the nearest other body with this tag that `filter` accepts, or nil. This enemy's last target counts as `loyalty` meters nearer than it is.
  function target(self, tag: string, loyalty: number?, filter: ((Body) -> any)?): Body?
  --- Returns true if this enemy holds one of its group's `count` tokens called `name`. Otherwise the enemy joins the queue for one, and keeps its place in the queue for as long as it asks on every tick.
  function take_token(self, name: string, count: number): boolean
  --- Gives back the token called `name`. An enemy also gives back its tokens when it dies, has a fault or restarts.
  function drop_token(self, name: string): ()
  --- Returns this enemy's own place among `count` places that are evenly spaced `radius` meters around `target`, or nil until a place is free. The enemy gets the nearest free place, and keeps it for as long as it asks on every tick.
  function slot(self, target: Body, count: number, radius: number): Vector?
  --- Sends a message to the rest of this enemy's group. With `to`, it goes to that body, or to all the enemies with that tag or in that group. On the next tick they get the event `message`, which has `name`, `value` and `from`.
  function send(self, name: string, value: any?, to: (Body | string)?): ()
  --- Writes a value on the blackboard of this enemy's group, where the whole group can read it from the next tick on. Writing nil erases the value.
  function share(self, name: string, value: any?): ()
  --- Returns a copy of the value called `name` on the blackboard of this enemy's group, or nil.
  function shared(self, name: string): any
  --- Sets a param from the next tick on. `whom` is one enemy, or a tag or a group's name, which stands for all of its enemies that have the param.
  function set_param(self, whom: Body | string, name: string, value: number | string | boolean): ()
  --- Asks the game for a new enemy with this behavior, whose `owner` is this enemy. `options` is the name of a preset, or a table with any of `params`, `velocity` and `preset`.
  function spawn(self, behavior: string, at: Vector | Body | Node, options: (SpawnOptions | string)?): ()
  --- Runs for this tick at `speed` meters a second: to the right if `speed` is above 0, and to the left if it is below. This also steers the enemy in the air.
  function run(self, speed: number): ()
  --- Jumps `height` meters, or by default this enemy's `jump_height`. In the air it makes a wall jump or an air jump if the body's `movement` has one, and otherwise does nothing.
  function jump(self, height: number?): ()
  --- Dashes to the right if `direction` is above 0, and otherwise to the left. The body's `movement` must have a `dash`. An enemy can dash once until it lands.
  function dash(self, direction: number): ()
  --- Sets a walker's vertical speed for this tick, in meters a second upward, whatever gravity does. With 0 the enemy hovers. Once the calls stop, it falls on from that speed.
  function rise(self, speed: number): ()
  --- Climbs a ladder for this tick, at `speed` meters a second. With a speed below 0, the enemy climbs down, or drops through a one-way platform.
  function climb(self, speed: number): ()
  --- Returns what is just ahead of this enemy: `"wall"`, `"ledge"`, `"hazard"` or nil. Ahead is to the right if `direction` is above 0, and otherwise to the left. Off the ground, the enemy feels only walls.
  function obstacle(self, direction: number): string?
  --- Returns a body with this tag that touches this enemy, or nil. It looks to the right if `direction` is above 0, and otherwise to the left.
  function body_ahead(self, direction: number, tag: string): Body?
  --- Whether this enemy cannot walk on, to the right if `direction` is above 0 and to the left otherwise. It is blocked by an `obstacle`, and on the ground also by a body that is tagged `"enemy"` or `"player"`.
  function is_blocked(self, direction: number): boolean
  --- Returns the node that this enemy is touching or has passed since the last tick, or nil.
  function touched_node(self): Node?
  --- Returns the level's node called `name`. It is a fault if the level has no such node.
  function node(self, name: string): Node?
  --- Returns whether this enemy would fit at `point`, clear of walls and hazards.
  function is_open(self, point: Vector | Body | Node): boolean
  --- Returns whether this enemy, at its full width, could go in a straight line to `point` without meeting a wall, a hazard, a portal or a costly area.
  function can_go_straight(self, point: Vector | Body | Node): boolean
  --- Takes this tick's step along the quickest route to `goal`. Returns `"moving"` or `"arrived"`, or else `"no_route"` and the reason. A walker runs, jumps and climbs. An enemy that flies, or is seen from above, moves at its `speed`. With a `force`, such an enemy instead pushes with at most that many newtons, and brakes for corners. It [avoids other enemies](routes.md#crowds). With no route it goes as near as it can, and if it makes no progress the reason is `"stuck"`.
  function follow(self, goal: Vector | Body | Node, force: number?): (string, string?)
  --- Takes this tick's step along a route away from `threat`. The route leads out of corners, past the threat if it must, and not into dead ends. The `force` and the results are as for `follow`, and `"arrived"` means that there is nowhere better to be.
  function escape(self, threat: Vector | Body | Node, force: number?): (string, string?)
  --- Returns the velocity that `follow` would take toward `goal`, and does not move this enemy. Add other steering to it, and give the sum to `steer`. If you give `steer` a force, give the same `force` here, so that the enemy brakes in time. For a walker the velocity is level, toward the end of the route's next step, and makes no jumps.
  function seek_route(self, goal: Vector | Body | Node, force: number?): Vector
  --- Sets whether this enemy and those that follow routes avoid each other, from above or in flight. They do by default. Switch it off for a body that is meant to overlap others, such as a ghost. The setting lasts until it is changed.
  function set_avoidance(self, on: boolean): ()
  --- Returns the seconds that the quickest route to `goal` takes, or else nil and the reason. The reason is `"searching"` while a [long search](routes.md#long-searches) is under way.
  function route_cost(self, goal: Vector | Body | Node): (number?, string?)
  --- The body with this tag that this enemy can reach soonest, among the 8 that are nearest in a straight line. If no route leads to any of those, it is the nearest of them. It is nil if no other body has the tag. Where searches are very long, it compares fewer than 8, to keep within the budget.
  function nearest_by_route(self, tag: string): Body?
  --- Returns the steps of the quickest route to `goal`, or else nil and the reason. Each step has a `kind` (`"walk"`, `"drop"`, `"jump"`, `"ladder"`, `"portal"`, `"air_jump"`, `"dash"`, `"wall_jump"`, `"ride"` or `"action"`), a `takeoff`, a `landing`, a `speed`, a `jump`, a `climb` and a `cost`.
  function route(self, goal: Vector | Body | Node): ({ Step }?, string?)
  --- Returns the first step of the route that `follow` takes to `goal`. At the goal it returns nil. If there is no route, it returns nil and the reason.
  function next_step(self, goal: Vector | Body | Node): (Step?, string?)
  --- Returns the most desirable node and its score, or nil while no node stands out. A node's score is its desirability plus three kinds of weight: for each body in the node's circle (`tags`, by default `{ player = 300 }`), for each body that the node can see (`sight`), and for each second of the way to the node (`route`). [Platformers](platformer.md#scoring) has the rules for ties.
  function best_node(self, terms: Terms?): (Node?, number?)
  --- Returns the best place for this enemy to stand and the place's score, or nil if no place will do. The terms say what the place should be `near`, `far` from, `hidden_from` and `visible_from`, and how far `apart` from other enemies. [Fights](fights.md#finding-a-place) lists them all.
  function find_place(self, terms: PlaceTerms): (Vector?, number?)
  --- Returns a list of the level's nodes that have this tag, nearest first.
  function nodes(self, tag: string): { Node }
  --- Returns the points of the level's path called `name`. It is a fault if the level has no such path.
  function path(self, name: string): { Vector }
  --- Returns the point that this enemy should head for as it patrols the level's path called `name`. The patrol starts at the path's nearest point, and moves on each time that the enemy reaches a point. With no `name`, the enemy keeps to its last path, or else takes the nearest. The result is then nil if the level has no paths.
  function waypoint(self, name: string?): Vector?
  --- Reports a number for `lurcher sweep` to compare. The last number that is given under a name is the one that counts.
  function measure(self, name: string, value: number): ()
  --- Draws a line for this tick, if this enemy is being inspected.
  function draw_line(self, from: Vector | Body | Node, to: Vector | Body | Node): ()
  --- Draws a circle for this tick, if this enemy is being inspected.
  function draw_circle(self, at: Vector | Body | Node, radius: number): ()
  --- Draws a few words for this tick, if this enemy is being inspected.
  function draw_label(self, at: Vector | Body | Node, text: string): ()
  --- Shows a value in the inspector for this tick. If the value is a number, it can be plotted.
  function watch(self, name: string, value: any): ()
end

declare extern type Node with
  --- The node's name in the level.
  name: string
  --- Returns whether the node has this tag.
  function has_tag(self, tag: string): boolean
  --- Where the node is.
  position: Vector
  --- The radius of the node's circle, in meters.
  radius: number
  --- The speed at which to leave the node when going left, in meters a second. It is nil if the node does not set one.
  left_speed: number?
  --- The speed at which to leave the node when going right, in meters a second. It is nil if the node does not set one.
  right_speed: number?
  --- The node's `right_speed` if `direction` is above 0, and its `left_speed` otherwise.
  function speed_toward(self, direction: number): number?
  --- How high to jump from the node, in meters, or 0 for no jump.
  jump: number
  --- Returns the body with this tag that is in the node's circle and nearest to the node, or nil. It never returns `me`. `margin` widens the circle by that many meters.
  function occupant(self, tag: string, margin: number?): Body?
end

declare extern type Param with end

export type Point = Vector | Body | Node
export type Weights = { [string]: number }
export type Terms = { tags: Weights?, sight: Weights?, route: number? }
export type Step = { kind: string, takeoff: Vector, landing: Vector, speed: number, jump: number, climb: number, cost: number }
export type PlaceTerms = { around: Point?, radius: number?, spacing: number?, tag: string?, near: Point?, near_weight: number?, far: Point?, far_weight: number?, hidden_from: Point?, visible_from: Point?, reachable: boolean?, apart: number? }
export type Projectile = { kind: string, position: Vector, velocity: Vector, radius: number, owner: Body?, hostile: boolean, seconds: number? }
export type Named = { [string]: any }
export type SpawnOptions = { params: Named?, velocity: Vector?, preset: string? }
export type State = (me: Me, p: Named, mem: Named) -> ...string?
export type Handler = (me: Me, p: Named, mem: Named, event: Named) -> ...string?
export type States = { [string]: State }
export type Parent = { on: { [string]: Handler }, always: State? }
export type Behavior = { states: States, enter: States, exit: States, on: { [string]: Handler }, always: State?, parents: { [string]: Parent } }
export type Declaration = { start: string?, params: Named?, memory: Named?, states: States?, extends: Behavior?, body: (Named | false)?, group: string?, think_rate: number?, formerly: { states: Named?, memory: Named?, params: Named? }?, presets: { [string]: Named }?, parents: { [string]: { string } }? }

--- Declares a kind of enemy: the state to `start` in, its `params` and its `memory`. Add functions to the result's `states`, and then return the result from the file.
declare function behavior(declaration: Declaration): Behavior
--- Makes a state out of a list of steps, which may end with the name of the state to go to next. A step runs once, unless it waits with `act`, `wait` or `wait_for`. Then it runs on every tick until the wait is over. A step may itself be a sequence.
declare function sequence(steps: { State | string }): State
--- Gives a name to a step of a sequence, or to all the steps of an inner sequence. The name shows in the inspector and in `body.step`, and a reload finds the step by it.
declare function step(name: string, run: State): State
--- Declares a param whose value is one of the strings in `options`.
declare function choice(default: string, options: { string }, help: string?): Param
--- Declares a param whose value is a number from `min` to `max`.
declare function slider(default: number, min: number, max: number, help: string?): Param
--- Declares a param whose value is true or false.
declare function toggle(default: boolean, help: string?): Param
--- Makes a vector. You can add and subtract vectors, and multiply and divide them by numbers.
declare function vec(x: number, y: number): Vector
