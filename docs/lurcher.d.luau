-- Written by `lurcher::lua_definitions`. Edit the declarations in src/script/api.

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
  function distance_to(self, point: Vector | Body): number
  --- The direction from its position to `point`, of length 1. Zero where the two meet.
  function direction_to(self, point: Vector | Body): Vector
  --- Where it will be. `"position"` is where it is; `"velocity"` adds `lead` seconds of its velocity; `"intent"` also adds `stick_lead` meters along its stick. A lead left out is 0.
  function predict(self, mode: string, lead: number?, stick_lead: number?): Vector
end

declare extern type Me extends Body with
  --- Seconds since this enemy's first tick.
  time: number
  --- Seconds in this state. It is 0 on the state's first call.
  state_time: number
  --- The name of the state that is running.
  state: string
  --- Seconds since the previous tick.
  dt: number
  --- Slides an aim onto the player as this enemy closes in: `ahead` from `blend_cap` meters or more, halfway at half of that, and the player at 0. A cap of 0 always gives `ahead`.
  function lerp_to_player(self, player: Vector | Body, ahead: Vector | Body, blend_cap: number): Vector
  --- Pushes for this tick, in newtons. Pushes add up.
  function push(self, force: Vector): ()
  --- Pushes toward `point` with `force` newtons, or away from it if that is negative.
  function push_toward(self, point: Vector | Body, force: number): ()
  --- One sudden shove, in newton-seconds. Impulses add up.
  function impulse(self, impulse: Vector): ()
  --- One sudden shove toward `point`, of `strength` newton-seconds: a punch.
  function impulse_toward(self, point: Vector | Body, strength: number): ()
  --- Moves at this velocity for this tick, with no momentum. The last call wins.
  function move(self, velocity: Vector): ()
  --- Looks along `direction`. A zero vector changes nothing.
  function face(self, direction: Vector): ()
end

declare extern type Param with end

export type Point = Vector | Body
export type Named = { [string]: any }
export type State = (me: Me, p: Named, mem: Named) -> ...string?
export type Declaration = { start: string?, params: Named?, memory: Named?, states: { [string]: State }? }
export type Behavior = { states: { [string]: State } }

--- Declares an enemy: the state to `start` in, its `params` and its `memory`. Add functions to the `states` of the result, and return that from the file.
declare function behavior(declaration: Declaration): Behavior
--- Declares a param that is one of several strings.
declare function choice(default: string, options: { string }, help: string?): Param
--- Declares a param that is a number from `min` to `max`.
declare function slider(default: number, min: number, max: number, help: string?): Param
--- Declares a param that is true or false.
declare function toggle(default: boolean, help: string?): Param
--- A vector. Vectors add and subtract, and multiply and divide by numbers.
declare function vec(x: number, y: number): Vector
