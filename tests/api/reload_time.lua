-- Timers, tweens and tasks across a reload and a rewind.

local edited_project = require "edited_project"
local t = require "nadir.test"

-- Starts a level with no gravity. `top` is code for the top of its file, and `build` and `step` are
-- the bodies of those functions. They can call `log(text)`, which adds the text and the tick to
-- `state.log`.
local function start(top, build, step)
  local level = [[local nadir = require "nadir"
    local ball = nadir.sphere(0.5)
    %s
    return { world = { gravity = { 0, 0, 0 }, rate = 10 },
      build = function(world, state)
        state.log = state.log or {}
        function log(text) table.insert(state.log, text .. " " .. world.tick) end
        %s
      end,
      step = function(world, state) %s end }]]
  return edited_project({ level = level:format(top, build, step or "") }, { rewind = 30 })
end

local function log_of(project)
  return table.concat(project.state.log, ", ")
end

local EVERYWHERE = {
  [[local function schedule(world, label, owner)
      local body = world:body { type = "kinematic", shape = ball, position = { #label * 3, 0, 0 } }
      local options = { owner = owner }
      world:after(0.35, function() log(label .. " after") end, options)
      world:every(0.7, function() log(label .. " every") end, options)
      world:tween { target = body, to = { position = { 0, 50, 9 * #label } }, seconds = 2.5, ease = "in_out" }
      world:task(function()
        for lap = 1, 3 do
          nadir.wait(0.45)
          nadir.wait_until(function() return world.tick % 3 == 0 end)
          nadir.wait_for(world:after(0.1, function() end))
          log(label .. " lap " .. lap .. " " .. math.random(99))
        end
        world:body { shape = ball, position = body.position * 2 }
      end, options)
    end
    local Hero = nadir.character { init = function(self) schedule(self.world, "init", self) end }]],
  [[schedule(world, "build")
    state.hero = world:spawn(Hero, { name = "hero", position = { -9, 0, 0 } })
    state.lost = world:spawn(Hero, { name = "lost", position = { -19, 0, 0 } })
    world:body { shape = ball, position = { 0, 0, -9 }, velocity = { 0, 0, -2 } }
    world:body { type = "static", sensor = true, shape = ball, position = { 0, 0, -11 } }
    world:on("enter", function() schedule(world, "handler") end)
    world:task(function() nadir.wait_for "leave" log "left" state.lost:destroy() end)]],
  [[if world.tick == 2 then schedule(world, "in a step") end]],
}

t.scenario("a reload in every tick changes nothing, wherever they were made", function()
  local plain <close> = start(table.unpack(EVERYWHERE))
  local reloaded <close> = start(table.unpack(EVERYWHERE))
  plain.play:run(4)
  for _ = 1, 40 do
    reloaded.play:reload()
    reloaded.play:run(0.1)
  end
  t.ok(log_of(plain):find "handler lap 3" and log_of(plain):find "left")
  t.equal(log_of(reloaded), log_of(plain))
  t.equal(reloaded.play.world:hash(), plain.play.world:hash())
end)

t.scenario("a rewind to any tick, even past a reload, gives the same future", function()
  local project <close> = start(table.unpack(EVERYWHERE))
  local play = project.play
  play:run(1.2)
  play:reload()
  play:run(2.8)
  local log, hash = log_of(project), play.world:hash()
  for tenths = 1, 40, 3 do
    play:rewind(tenths / 10)
    play:replay()
    t.equal({ log_of(project), play.world:hash() }, { log, hash })
  end
end)

t.scenario("a timer keeps its timing, and takes the new function and period", function()
  local project <close> = start(
    "",
    [[world:after(0.2, function() log "early" end)
      world:after(3, function() log "late" end)
      world:after(9, function() log "overdue" end)
      world:every(1, function() log "old" end, { name = "beat" })
      world:every(1.5, function() log "removed" end)]]
  )
  project.play:run(1.2)
  project.edit("level", '"old"', '"new"', 'world:every(1.5, function() log "removed" end)', "")
  project.play:run(1)
  project.edit("level", "every(1,", "every(0.5,", "after(9", "after(1", "after(0.2", "after(2.7")
  project.play:run(0.8)
  t.equal(log_of(project), "early 2, old 10, new 20, overdue 23, new 25, late 30, new 30")
end)

t.scenario("state keeps the timer that play put in place of one of build's", function()
  local project <close> =
    start("", "state.first, state.second = world:after(1, log), world:after(1, log)")
  local state = project.state
  state.first:destroy()
  state.second:destroy()
  local replacement = project.play.world:after(5, print)
  state.first, state.second = replacement, nil
  project.play:reload()
  t.ok(state.first == replacement and state.second == nil and replacement.valid)
end)

t.scenario("a tween keeps its start, and a table that is made anew gets its end", function()
  local project <close> = start(
    "",
    [[state.kept = state.kept or { x = 0 }
      state.fresh = { x = 0 }
      world:tween { target = state.kept, to = { x = 4 }, seconds = 2 }
      world:tween { target = state.fresh, to = { x = 7 }, seconds = 0.5 }]]
  )
  project.play:run(1)
  project.edit("level", "x = 4", "x = 8", "seconds = 2", "seconds = 4")
  project.play:run(1)
  t.equal({ project.state.kept.x, project.state.fresh.x }, { 4, 7 })
end)

t.scenario("a task starts again only if code that it is in the middle of is edited", function()
  local project <close> = start(
    [[local function shout() log "hey" end
      local function rest() nadir.wait(1.0) end]],
    [[world:task(function() log "A" while true do rest() shout() end end)
      world:task(function() log "B" nadir.wait(9) end)
      world:task(function() log "C" end)
      -- more]]
  )
  project.play:run(0.5)
  project.edit(
    "level",
    '"hey"',
    '"ho"',
    "while true do",
    "-- A comment.\n\n while true do",
    '"C"',
    '"c"'
  )
  project.play:run(0.7)
  project.edit("level", "wait(1.0)", "wait(0.3)")
  project.play:run(0.3)
  project.edit("level", '"B"', '"b"', "-- more", 'world:task(function() log "D" end)')
  t.equal(log_of(project), "A 0, B 0, C 0, ho 10, A 12, ho 15, D 15, b 15")
end)

t.scenario("timers and tasks that were made in play take edits too", function()
  local project <close> = start(
    [[local WORD, OTHER = "a", "z"
      local function rest() nadir.wait(0.6) end
      local Hero = nadir.character { init = function(self)
        local name = self.name
        self.world:every(1, function() log(name .. " beat " .. WORD) end)
        self.world:task(function() log("edited" .. name:sub(9)) nadir.wait(9) end)
        self.world:task(function() log "helper" rest() nadir.wait(9) end)
        self.world:task(function() log "same" nadir.wait(0.7) log "done" end)
      end }]],
    [[world:spawn(Hero, { name = "hero" })]]
  )
  project.play:run(0.5)
  project.edit("level", '"edited"', "OTHER .. name", "0.6", "0.8", " beat ", " tick ", '"a"', '"b"')
  project.play:run(0.5)
  project.edit("level", " tick ", " tock ")
  project.play:run(1)
  local expected =
    "edited 0, helper 0, same 0, zhero 5, helper 5, done 7, hero tick b 10, hero tock b 20"
  t.equal(log_of(project), expected)
  project.play:rewind(0.7)
  project.play:replay()
  t.equal(log_of(project), expected)
end)

t.scenario("a fix reaches a timer that was made in play, before its error", function()
  local project <close> =
    start("", "", [[if world.tick == 0 then world:after(1, function() lgo "fixed" end) end]])
  t.raises(function()
    project.play:run(1)
  end, "level.lua:10: .*lgo")
  project.play:rewind(0.5)
  project.edit("level", "lgo", "log")
  project.play:run(1)
  t.equal(log_of(project), "fixed 10")
end)

t.scenario("a task that starts again, or is renamed, does not double what it had made", function()
  local project <close> = start(
    [[local Hero = nadir.character { init = function(self) self.world:after(1.1, function() log "init" end) end }]],
    [[world:body { shape = ball, position = { 0, 9, 0 }, velocity = { 1, 0, 0 } }
      world:body { type = "static", sensor = true, shape = ball, position = { 2.45, 9, 0 } }
      local function chain() log "chain" world:after(1, chain) end
      world:task(function()
        world:task(function() world:every(1, function() log "beat" end) end)
        world:after(1, chain)
        world:on("enter", function() log "enter" end)
        local hero = world:spawn(Hero, { position = { world.tick, 0, 0 } })
        world:after(1.2, function() log "owned" end, { owner = hero })
        nadir.wait(99)
      end, { name = "first" })]]
  )
  project.play:run(0.3)
  project.edit("level", "99", "98")
  project.play:run(0.3)
  project.edit("level", "first", "second")
  project.play:run(1.2)
  local counts = {}
  for word in log_of(project):gmatch "%a+" do
    counts[word] = (counts[word] or 0) + 1
  end
  t.equal(counts, { beat = 1, chain = 1, enter = 1, init = 3, owned = 3 })
end)

t.scenario("a task shares its variables with the new code, and follows a slider", function()
  local project <close> = start(
    [[local PERIOD, opened = nadir.tune("period", 1), false]],
    [[local laps = 0
      world:task(function() while true do nadir.wait(PERIOD) laps = laps + 1 log("lap " .. laps) end end)
      world:task(function() nadir.wait_until(function() return opened end) log "opened" end)]],
    [[opened = world.tick == 22]]
  )
  local expected = "lap 1 10, lap 2 20, opened 22, lap 3 25"
  project.play:run(1.5)
  project.play:reload()
  project.play:tune("period", 0.5)
  project.play:run(1.1)
  t.equal(log_of(project), expected)
  project.play:rewind(0.8)
  project.play:replay()
  t.equal(log_of(project), expected)
end)

t.scenario("a reload that fails in a restarted task leaves the old one running", function()
  local project <close> =
    start("", [[world:task(function() log "start" nadir.wait(1) log "end" end)]])
  project.play:run(0.5)
  t.raises(function()
    project.edit("level", 'log "start"', 'error "oops"')
  end, "level.lua:8: oops")
  project.play:run(0.5)
  t.equal(log_of(project), "start 0, end 10")
end)

t.scenario("they stand still in a pause, and end with their level", function()
  local project <close> = start(
    "",
    [[state.timer = world:every(0.5, function() log "beat" end)
      world:after(1.2, function() nadir.load_level({ build = function() end }, state) end)]]
  )
  local play, timer = project.play, project.state.timer
  play.world.paused = true
  play:run(2)
  t.equal(log_of(project), "")
  play.world.paused = false
  play:run(3)
  t.equal({ play.state.log, timer.valid, play.state.timer }, { { "beat 5", "beat 10" }, false })
end)
