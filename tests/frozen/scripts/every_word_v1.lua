-- Uses every function and field of the first release, in a level with a node called top.
local tools = require("./lib/tools")
local e = behavior {
  start = "all",
  think_rate = 60,
  params = { mood = choice("calm", { "calm", "angry" }), force = slider(14, 0, 200, "Newtons"), fair = toggle(true) },
  memory = { used = 0, found = false },
}

local function use(me: Me, player: Body, node: Node, mem: Named)
  do local above = player.position + vec(0, 2) end mem.used += 1
  do print("closing", me:distance_to(player)) end mem.used += 1
  do me:push(vec(5, 0):rotate(math.random() * 2 * math.pi)) end mem.used += 1
  do local height = player.position.y end mem.used += 1
  do local speed = player.velocity:length() end mem.used += 1
  do me:push(me.facing * 5) end mem.used += 1
  do local idle = player.stick:length() == 0 end mem.used += 1
  do local reach = (me.size.x + player.size.x) / 2 end mem.used += 1
  do me:face(player.center - me.center) end mem.used += 1
  do me:push_toward(player, me.mass * 10) end mem.used += 1
  do print(player.name) end mem.used += 1
  do local armored = player:has_tag("armored") end mem.used += 1
  do local player = me:nearest("player") end mem.used += 1
  do for _, other in me:nearby("enemy", 3) do me:push_toward(other, -2) end end mem.used += 1
  do local close = me:distance_to(player) < 2 end mem.used += 1
  do me:move(me:direction_to(player) * 3) end mem.used += 1
  do local ahead = player:predict("intent", 0.6, 2) end mem.used += 1
  do local has_line = me:can_see(player) end mem.used += 1
  do if me.grounded then me:jump() end end mem.used += 1
  do me:run(me.speed / 2) end mem.used += 1
  do me:jump(me.jump_height / 2) end mem.used += 1
  do local is_in_the_open = not player:circle() end mem.used += 1
  do me:push(vec(0, math.sin(me.time) * 5)) end mem.used += 1
  do local rested = me.state_time >= 2 end mem.used += 1
  do print(me.state) end mem.used += 1
  do local traveled = me.velocity * me.dt end mem.used += 1
  do local aim = me:lerp_to_player(player, player:predict("velocity", 1), 10) end mem.used += 1
  do me:push(vec(0, 10)) end mem.used += 1
  do me:push_toward(player, 14) end mem.used += 1
  do me:impulse(vec(5, 0)) end mem.used += 1
  do me:impulse_toward(player, 12) end mem.used += 1
  do me:move(vec(2, 0)) end mem.used += 1
  do me:face(me:direction_to(player)) end mem.used += 1
  do me:set_timer("search", 5) end mem.used += 1
  do local gives_up = me:timer("search") == 0 end mem.used += 1
  do if me:cooldown("punch", 1.5) then me:impulse_toward(player, 12) end end mem.used += 1
  do me:wait(0.5) end mem.used += 1
  do if me:wait_for("touch", 2) then print("got you") end end mem.used += 1
  do if me:act("slash", 2) == "failed" then print("blocked") end end mem.used += 1
  do local plan = me:choose { charge = me:distance_to(player), slash = 4 } end mem.used += 1
  do me:steer(me:seek(player) + me:separate("enemy", 2) * 2, 30) end mem.used += 1
  do me:steer(me:seek(player)) end mem.used += 1
  do me:steer(me:flee(player)) end mem.used += 1
  do me:steer(me:arrive(player, 2)) end mem.used += 1
  do me:steer(me:evade(player)) end mem.used += 1
  do me:steer(me:wander() / 2) end mem.used += 1
  do me:steer(me:orbit(player, 5)) end mem.used += 1
  do me:steer(me:keep_range(player, 6, 9)) end mem.used += 1
  do me:steer(me:separate("enemy", 1.5)) end mem.used += 1
  do me:steer(me:align("enemy", 4)) end mem.used += 1
  do me:steer(me:cohere("enemy", 4)) end mem.used += 1
  do me:steer(me:seek(player) + me:avoid_bodies("enemy", 1)) end mem.used += 1
  do me:steer(me:avoid_walls(me:seek(player), 2)) end mem.used += 1
  do local aim = me:intercept(player, 18) or player.center end mem.used += 1
  do me:steer(me:follow_path { vec(0, 0), vec(8, 0), vec(8, 8) }) end mem.used += 1
  do local intruder = me:look_for("player", 12, 90, 0.3) end mem.used += 1
  do if me.last_known then me:steer(me:arrive(me.last_known)) end end mem.used += 1
  do me:make_noise(15) end mem.used += 1
  do local prey = me:target("player", 3, function(body) return me:can_see(body) end) end mem.used += 1
  do local may_strike = me:take_token("attack", 2) end mem.used += 1
  do me:drop_token("attack") end mem.used += 1
  do me:steer(me:arrive(me:slot(player, 6, 4) or me)) end mem.used += 1
  do me:send("alarm", player.position) end mem.used += 1
  do me:share("prey", player) end mem.used += 1
  do local prey = me:shared("prey") end mem.used += 1
  do me:set_param("enemy", "force", 20) end mem.used += 1
  do me:spawn("hunter", player.position + vec(15, 0)) end mem.used += 1
  do me:run(-me.speed) end mem.used += 1
  do me:jump(2) end mem.used += 1
  do me:climb(3) end mem.used += 1
  do if me:obstacle(1) == "ledge" then me:jump() end end mem.used += 1
  do local friend = me:body_ahead(1, "enemy") end mem.used += 1
  do local pad = me:touched_node() end mem.used += 1
  do me:follow(me:node("top")) end mem.used += 1
  do local has_room = me:is_open(me.position + vec(2, 0)) end mem.used += 1
  do if me:can_go_straight(player) then me:push_toward(player, 10) end end mem.used += 1
  do local status, why = me:follow(player) end mem.used += 1
  do local seconds, why = me:route_cost(player) end mem.used += 1
  do for _, step in me:route(player) or {} do print(step.kind) end end mem.used += 1
  do local step = me:next_step(player) end mem.used += 1
  do local node, score = me:best_node { tags = { player = 300, pickup = 150 }, route = -10 } end mem.used += 1
  do me:measure("gap", me:distance_to(player)) end mem.used += 1
  do me:draw_line(me, player) end mem.used += 1
  do me:draw_circle(player, 2) end mem.used += 1
  do me:draw_label(player, "prey") end mem.used += 1
  do me:watch("distance", me:distance_to(player)) end mem.used += 1
  do print(node.name) end mem.used += 1
  do local is_above = node.position.y > me.position.y end mem.used += 1
  do local is_inside = me:distance_to(node) <= node.radius end mem.used += 1
  do me:run(-(node.left_speed or me.speed)) end mem.used += 1
  do me:run(node.right_speed or me.speed) end mem.used += 1
  do me:jump(node.jump) end mem.used += 1
  do local prey = node:occupant("player") end mem.used += 1
  do local is_left = player.position.x < me.position.x end mem.used += 1
  do local is_rising = player.velocity.y > 0 end mem.used += 1
  do local five = vec(3, 4):length() end mem.used += 1
  do local heading = me.velocity:unit() end mem.used += 1
  do local is_ahead = me.facing:dot(me:direction_to(player)) > 0 end mem.used += 1
  do local sideways = me.facing:rotate(math.pi / 2) end mem.used += 1
  do local degrees = math.deg(me.facing:angle()) end mem.used += 1
end

e.states.all = sequence {
  function(me, p, mem)
    local player, node = me:nearest("player"), me:node("top")
    use(me, player, node, mem)
    mem.found = { me:distance_to(player), player:predict("intent", 2, 3), tools.left:rotate(0), node.name, p.force }
  end,
}

function e.always(me)
  if me.time > 0 then me:sleep(0.5) end
end

return e
