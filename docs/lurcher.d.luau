-- Written by `lurcher definitions`. Run that again when content/game.ron changes.

declare extern type Vector with
  --- To the right.
  x: number
  --- Up.
  y: number
  --- How long it is.
  function length(self): number
  --- The same direction at length 1. Zero stays zero.
  function unit(self): Vector
  --- The dot product: above 0 when the two point the same way.
  function dot(self, other: Vector): number
  --- Turned counterclockwise by `radians`.
  function rotate(self, radians: number): Vector
  --- Radians counterclockwise from the right, from -π to π.
  function angle(self): number
  function __add(self, other: Vector): Vector
  function __sub(self, other: Vector): Vector
  function __mul(self, other: number | Vector): Vector
  function __div(self, other: number | Vector): Vector
  function __unm(self): Vector
end

declare extern type Body with
  --- Where it is, in meters, with y up.
  position: Vector
  --- Meters a second.
  velocity: Vector
  --- The direction that it looks in, of length 1.
  facing: Vector
  --- Where a player is steering, of length 0 to 1.
  stick: Vector
  --- Its width and height.
  size: Vector
  --- Its middle.
  center: Vector
  --- Kilograms.
  mass: number
  --- The name that the game gave it, or else its id.
  name: string
  --- Whether it has this tag.
  function has_tag(self, tag: string): boolean
  --- The nearest other body with this tag, or nil. Of two that are equally near, the one that it gave last time wins, and then the first by name.
  function nearest(self, tag: string): Body?
  --- The other bodies with this tag within `radius` meters, nearest first.
  function nearby(self, tag: string, radius: number): { Body }
  --- Meters from its position to `point`.
  function distance_to(self, point: Vector | Body | Node): number
  --- The direction from its position to `point`, of length 1. Zero where the two meet.
  function direction_to(self, point: Vector | Body | Node): Vector
  --- Where it will be. `"position"` is where it is; `"velocity"` adds `lead` seconds of its velocity; `"intent"` also adds `stick_lead` meters along its stick. A lead left out is 0.
  function predict(self, mode: string, lead: number?, stick_lead: number?): Vector
  --- Whether no wall is between its center and `point`. A body is seen at its center.
  function can_see(self, point: Vector | Body | Node): boolean
  --- Whether it stands on a floor.
  grounded: boolean
  --- Its running speed, in meters a second.
  speed: number
  --- How many meters high it can jump.
  jump_height: number
  --- The nearest node whose circle it is in, or nil.
  function circle(self): Node?
end

declare extern type Me extends Body with
  --- Seconds since this enemy's first tick.
  time: number
  --- Seconds in this state. It is 0 on the state's first call.
  state_time: number
  --- The name of the state that is running.
  state: string
  --- Seconds since it last thought: one tick, unless it has a `think_rate` or has slept.
  dt: number
  --- Slides an aim onto the player as this enemy closes in: `ahead` from `blend_cap` meters or more, halfway at half of that, and the player at 0. A cap of 0 always gives `ahead`.
  function lerp_to_player(self, player: Vector | Body | Node, ahead: Vector | Body | Node, blend_cap: number): Vector
  --- Pushes for this tick, in newtons. Pushes add up.
  function push(self, force: Vector): ()
  --- Pushes toward `point` with `force` newtons, or away from it if that is negative.
  function push_toward(self, point: Vector | Body | Node, force: number): ()
  --- One sudden shove, in newton-seconds. Impulses add up.
  function impulse(self, impulse: Vector): ()
  --- One sudden shove toward `point`, of `strength` newton-seconds: a punch.
  function impulse_toward(self, point: Vector | Body | Node, strength: number): ()
  --- Moves at this velocity for this tick, with no momentum. The last call wins.
  function move(self, velocity: Vector): ()
  --- Looks along `direction`. A zero vector changes nothing.
  function face(self, direction: Vector): ()
  --- Sets the timer of this name to run out in `seconds`. It outlasts a change of state.
  function set_timer(self, name: string, seconds: number): ()
  --- The seconds left on a timer or a cooldown: 0 if it has run out, or was never set.
  function timer(self, name: string): number
  --- True if the timer of this name has run out, in which case it is set to `seconds` again.
  function cooldown(self, name: string, seconds: number): boolean
  --- Does not think again until an event comes, an action ends, or `seconds` have passed. Meanwhile it keeps up this tick's force or velocity. It is for plain states: a sequence has `wait`.
  function sleep(self, seconds: number?): ()
  --- Stays in this step of a sequence until it is `seconds` old, or with none given, for this tick.
  function wait(self, seconds: number?): ()
  --- Stays in this step of a sequence until the event comes, or `seconds` have passed. True when it has come.
  function wait_for(self, event: string, seconds: number?): boolean
  --- Starts one of the game's actions, unless it is under way, and gives how it stands: `"running"`, and then once `"done"` or `"failed"`. A step of a sequence waits for it, and gets nil from then on. Leaving the state cancels it.
  function act(self, action: string, ...: any): string?
  --- The name with the highest score, or nil if none is above 0. The one that it chose last from the same names counts for more by `loyalty`, 0.25 by default, so that it does not dither.
  function choose(self, scores: Weights, loyalty: number?): string?
  --- Goes for a desired velocity, held to its `speed`. With no `force` it moves so at once, as `move` does. With one it pushes, by that many newtons at most. The functions below give such velocities, to add up and to multiply by weights.
  function steer(self, desired: Vector, force: number?): ()
  --- At full speed toward `point`.
  function seek(self, point: Vector | Body | Node): Vector
  --- At full speed away from `point`.
  function flee(self, point: Vector | Body | Node): Vector
  --- Toward `point`, slowing to a stop over the last `slow_radius` meters, 1 by default.
  function arrive(self, point: Vector | Body | Node, slow_radius: number?): Vector
  --- Away from where `threat` is going, up to `lead` seconds ahead, 1 by default.
  function evade(self, threat: Body, lead: number?): Vector
  --- Onward at full speed, turning smoothly and by chance.
  function wander(self): Vector
  --- Around `point` at `radius` meters: counterclockwise, or clockwise if that is below 0.
  function orbit(self, point: Vector | Body | Node, radius: number): Vector
  --- Away from `point` inside `near` meters, toward it beyond `far`, and zero between.
  function keep_range(self, point: Vector | Body | Node, near: number, far: number): Vector
  --- Away from the bodies with this tag within `radius` meters, and the harder the nearer.
  function separate(self, tag: string, radius: number): Vector
  --- The mean velocity of the bodies with this tag within `radius` meters.
  function align(self, tag: string, radius: number): Vector
  --- Toward the middle of the bodies with this tag within `radius` meters.
  function cohere(self, tag: string, radius: number): Vector
  --- Sideways from a body with this tag that it would run into within `seconds`, or else zero.
  function avoid_bodies(self, tag: string, seconds: number): Vector
  --- `desired`, turned as little as leaves the way open for `reach` meters.
  function avoid_walls(self, desired: Vector, reach: number): Vector
  --- The point to aim at for a shot of this `speed` to meet `target`, or nil if it cannot.
  function intercept(self, target: Body, speed: number): Vector?
  --- Toward each of `points` in turn, and after the last, the first again. It goes on to the next within its own width of one, and remembers its place.
  function follow_path(self, points: { Vector | Body | Node }): Vector
  --- The nearest body with this tag that has been in view for `delay` seconds on end, or nil. In view is within `range` meters, in a cone `degrees` wide around `facing`, with no wall between. Call it each tick.
  function look_for(self, tag: string, range: number, degrees: number, delay: number?): Body?
  --- Where `look_for` last found someone, or where it last heard a noise, or else nil.
  last_known: Vector?
  --- Makes a sound. On the next tick, the enemies within `radius` meters get the event `noise`.
  function make_noise(self, radius: number): ()
  --- The nearest other body with this tag that `filter` takes, or nil. Its last target counts as `loyalty` meters nearer than it is.
  function target(self, tag: string, loyalty: number?, filter: ((Body) -> any)?): Body?
  --- True if it holds one of its group's `count` tokens of this name. If not, it joins the queue for one, and keeps its place for as long as it asks each tick.
  function take_token(self, name: string, count: number): boolean
  --- Gives a token back. Dying, faulting or a restart does so too.
  function drop_token(self, name: string): ()
  --- Its own place among `count` that are evenly spaced `radius` meters around `target`, or nil until one is free. It gets the nearest, and keeps it for as long as it asks each tick.
  function slot(self, target: Body, count: number, radius: number): Vector?
  --- Sends a message to the rest of its group, or to a body, or to all with a tag or in a group. On the next tick they get the event `message`, with its `name`, `value` and `from`.
  function send(self, name: string, value: any?, to: (Body | string)?): ()
  --- Writes on its group's blackboard, for all to read from the next tick on. Nil erases.
  function share(self, name: string, value: any?): ()
  --- A copy of what its group's blackboard has under this name, or nil.
  function shared(self, name: string): any
  --- Sets a param of one enemy, or of all with a tag or in a group that have it, from the next tick on.
  function set_param(self, whom: Body | string, name: string, value: number | string | boolean): ()
  --- Asks the game for a new enemy with this behavior.
  function spawn(self, behavior: string, at: Vector | Body | Node, preset: string?): ()
  --- Runs for this tick at `speed` meters a second: right if it is above 0, left if below. It steers in the air too.
  function run(self, speed: number): ()
  --- Jumps `height` meters, or its own `jump_height`. In the air it does nothing.
  function jump(self, height: number?): ()
  --- Climbs a ladder for this tick, at `speed` meters a second. Below 0 it climbs down, or drops through a one-way platform.
  function climb(self, speed: number): ()
  --- What is just ahead, to the right if `direction` is above 0 and else to the left: `"wall"`, `"ledge"`, `"hazard"` or nil. Off the ground it feels only walls.
  function obstacle(self, direction: number): string?
  --- A body with this tag that it touches on that side, or nil.
  function body_ahead(self, direction: number, tag: string): Body?
  --- The node that it is touching, or has passed since the last tick, or nil.
  function touched_node(self): Node?
  --- The level's node with this name. It is a fault if there is none.
  function node(self, name: string): Node?
  --- Whether it would fit at `point`, clear of walls and hazards.
  function is_open(self, point: Vector | Body | Node): boolean
  --- Whether its whole width could go in a line to `point`, meeting no wall, hazard, portal or costly area.
  function can_go_straight(self, point: Vector | Body | Node): boolean
  --- Takes this tick's step along the quickest route to `goal`. Gives `"moving"` or `"arrived"`, or else `"no_route"` and why. A walker runs, jumps and climbs. From above or in flight it moves at its `speed`, or with a `force` pushes by that many newtons at most, and brakes for corners.
  function follow(self, goal: Vector | Body | Node, force: number?): (string, string?)
  --- Seconds to `goal` by the quickest route, or else nil and why.
  function route_cost(self, goal: Vector | Body | Node): (number?, string?)
  --- The steps of the quickest route to `goal`, or else nil and why. Each has a `kind` (`"walk"`, `"drop"`, `"jump"`, `"ladder"` or `"portal"`), a `takeoff`, a `landing`, a `speed`, a `jump`, a `climb` and a `cost`.
  function route(self, goal: Vector | Body | Node): ({ Step }?, string?)
  --- The first step of the route that `follow` takes to `goal`. It is nil at the goal, and nil and why if there is no route.
  function next_step(self, goal: Vector | Body | Node): (Step?, string?)
  --- The most desirable node and its score, or nil while none stands out. A node scores its desirability, plus a weight for each body in its circle (`tags`, by default `{ player = 300 }`), for each body that it can see (`sight`), and for each second of the way there (`route`). [Platformers](platformer.md#scoring) has the rules for ties.
  function best_node(self, terms: Terms?): (Node?, number?)
  --- Reports a number for `lurcher sweep` to compare. The last that it gives under a name counts.
  function measure(self, name: string, value: number): ()
  --- Draws a line for this tick, while this enemy is inspected.
  function draw_line(self, from: Vector | Body | Node, to: Vector | Body | Node): ()
  --- Draws a circle for this tick, while this enemy is inspected.
  function draw_circle(self, at: Vector | Body | Node, radius: number): ()
  --- Draws a few words for this tick, while this enemy is inspected.
  function draw_label(self, at: Vector | Body | Node, text: string): ()
  --- Shows a value in the inspector for this tick. A number can be plotted.
  function watch(self, name: string, value: any): ()
end

declare extern type Node with
  --- Its name in the level.
  name: string
  --- Where it is.
  position: Vector
  --- The radius of its circle.
  radius: number
  --- Meters a second to go on at when going left, or nil if it does not say.
  left_speed: number?
  --- The same when going right.
  right_speed: number?
  --- Meters to jump from it, or 0.
  jump: number
  --- The body with this tag that is in its circle and nearest to it, `me` aside, or nil.
  function occupant(self, tag: string): Body?
end

declare extern type Param with end

export type Point = Vector | Body | Node
export type Weights = { [string]: number }
export type Terms = { tags: Weights?, sight: Weights?, route: number? }
export type Step = { kind: string, takeoff: Vector, landing: Vector, speed: number, jump: number, climb: number, cost: number }
export type Named = { [string]: any }
export type State = (me: Me, p: Named, mem: Named) -> ...string?
export type Handler = (me: Me, p: Named, mem: Named, event: Named) -> ...string?
export type States = { [string]: State }
export type Behavior = { states: States, enter: States, exit: States, on: { [string]: Handler }, always: State? }
export type Declaration = { start: string?, params: Named?, memory: Named?, states: States?, extends: Behavior?, body: (Named | false)?, group: string?, think_rate: number?, formerly: { states: Named?, memory: Named?, params: Named? }?, presets: { [string]: Named }? }

--- Declares an enemy: the state to `start` in, its `params` and its `memory`. Add functions to the `states` of the result, and return that from the file.
declare function behavior(declaration: Declaration): Behavior
--- Makes a state out of steps, and perhaps the name of the state to go to after them. A step runs each tick for as long as it waits, with `act`, `wait` or `wait_for`, and else once.
declare function sequence(steps: { State | string }): State
--- Declares a param that is one of several strings.
declare function choice(default: string, options: { string }, help: string?): Param
--- Declares a param that is a number from `min` to `max`.
declare function slider(default: number, min: number, max: number, help: string?): Param
--- Declares a param that is true or false.
declare function toggle(default: boolean, help: string?): Param
--- A vector. Vectors add and subtract, and multiply and divide by numbers.
declare function vec(x: number, y: number): Vector
