-- A world's event handlers, and delivering a tick's events to them.

local check = require "nadir.util.check"
local driver = require "nadir.sim.driver"
local native = require "nadir.native"
local world_storage = require "nadir.sim.world_storage"

---A subscription made by `build` is made again by each reload. One made in play stays as it is.
---The library's own subscriptions are hidden from the reload altogether.
---@alias nadir.internal.SubscriptionOrigin "build"|"play"|"library"

---@class nadir.internal.Subscription: nadir.Subscription
---@field handlers table<string, nadir.internal.Subscriptions> all of its world's, by event name
---@field event string
---@field handle function
---@field origin nadir.internal.SubscriptionOrigin
---@field maker nadir.internal.Task? the task that made it
local Subscription = {}
Subscription.__index = Subscription
Subscription.__name = "subscription"

---The subscriptions to one event, oldest first.
---@class nadir.internal.Subscriptions
---@field [integer] nadir.internal.Subscription
---@field destroyed integer how many of them are no longer valid

---@class nadir.internal.EventState
---@field handlers table<string, nadir.internal.Subscriptions> by event name
---@field suppressed table<any, table<any, string>> for two bodies: the end event not to deliver
---@field is_listening boolean whether the world has ever had a handler

local events = {}

local NAMES = {
  "contact",
  "separate",
  "enter",
  "leave",
  "joint_broke",
  "jumped",
  "landed",
  "crushed",
  "field_changed",
  "planet_changed",
  "lost_in_space",
  "out_of_bounds",
}

-- For each event that begins something, the event that ends it.
local END_EVENTS = { contact = "separate", enter = "leave" }

local WEAK_KEYS = { __mode = "k" }

local state_of = world_storage.slot(function()
  ---@type nadir.internal.EventState
  return { handlers = {}, suppressed = setmetatable({}, WEAK_KEYS), is_listening = false }
end)

---Drops an event's destroyed subscriptions. The list is replaced, not changed, so a handler may
---remove handlers while the old list is being walked.
---@param handlers table<string, nadir.internal.Subscriptions>
---@param event string
local function drop_destroyed(handlers, event)
  local list = { destroyed = 0 }
  for _, subscription in ipairs(handlers[event]) do
    list[#list + 1] = subscription.valid and subscription or nil
  end
  handlers[event] = list[1] and list
end

Subscription.destroy = native.api_function(function(self)
  if getmetatable(self) ~= Subscription or not self.valid then
    check.fail("destroy", "must be called, with a colon, on a subscription that is still valid")
  end
  self.valid = false
  -- Dropping them only once they are half of the list keeps the cost of each constant.
  local list = self.handlers[self.event]
  list.destroyed = list.destroyed + 1
  if 2 * list.destroyed >= #list then
    drop_destroyed(self.handlers, self.event)
  end
end)

---A handler may destroy a body that a later "contact" or "enter" event of the same tick names.
---That event is then not delivered, and neither is the "separate" or "leave" that would end it.
---@param state nadir.internal.EventState
---@param list table[]
local function call_handlers(state, list)
  local suppressed = state.suppressed
  for _, event in ipairs(list) do
    local first, second = event.a or event.sensor, event.b or event.body
    local end_event = END_EVENTS[event.type]
    local is_suppressed = first and suppressed[first] and suppressed[first][second] == event.type
    local subject = not first and (event.character or event.body)
    if end_event and not (first.valid and second.valid) then
      suppressed[first] = suppressed[first] or setmetatable({}, WEAK_KEYS)
      suppressed[first][second] = end_event
    elseif not is_suppressed then
      if event.joint and not first then
        event.a, event.b = second, nil -- A joint to the world has its one body as `a`.
      end
      local owner = subject and native.owner_of(subject)
      event.character = native.type(owner) == "character" and owner or nil
      local subscriptions = state.handlers[event.type] or {}
      for i = 1, #subscriptions do -- One that a handler adds does not get this event.
        local subscription = subscriptions[i]
        local gone = end_event and not (first.valid and second.valid)
          or subject and not subject.valid
        if subscription.valid and not gone then
          subscription.handle(event)
        end
      end
    end
  end
end

---Gives one tick's events to their handlers.
---@param world nadir.World
---@param list table[]
function events.deliver(world, list)
  driver.call(world, call_handlers, state_of(world), list)
end

---Tells the bindings which events to deliver. Call it after restoring a checkpoint.
---@param world nadir.World
function events.listen(world)
  local state = state_of(world)
  native.set_wanted_events(world, state.is_listening and state.handlers or nil)
end

---@param where string the name of the function that the script called
---@param event any
function events.check_name(where, event)
  check.type(where, "the event", event, "string")
  if native.nearest_name(event, NAMES) ~= event then
    check.fail(where, "%s", native.unknown_name_message("event", event, NAMES))
  end
end

---@param world nadir.World
---@param event any
---@param handle any
---@param origin nadir.internal.SubscriptionOrigin
---@return nadir.internal.Subscription
function events.subscribe(world, event, handle, origin)
  if origin ~= "library" then -- The library also listens for a character's "impact".
    events.check_name("on", event)
  end
  check.type("on", "the handler", handle, "function")

  local state = state_of(world)
  local subscription =
    { valid = true, handlers = state.handlers, event = event, handle = handle, origin = origin }
  state.handlers[event] = state.handlers[event] or { destroyed = 0 }
  table.insert(state.handlers[event], setmetatable(subscription, Subscription))
  if not state.is_listening then
    native.restart_events(world) -- Scripts get the same events whether or not a host has had them.
  end
  state.is_listening = true
  events.listen(world)
  return subscription
end

---@param world nadir.World
---@return nadir.internal.Subscription[] subscriptions all that scripts have made
function events.subscriptions(world)
  local all = {}
  for _, list in pairs(state_of(world).handlers) do
    for _, subscription in ipairs(list) do
      all[#all + 1] = subscription.valid and subscription.origin ~= "library" and subscription
        or nil
    end
  end
  return all
end

---Removes the handlers that `build` added, before it runs again.
---@param world nadir.World
function events.remove_build_handlers(world)
  local handlers = state_of(world).handlers
  for event, list in pairs(handlers) do
    for _, subscription in ipairs(list) do
      subscription.valid = subscription.valid and subscription.origin ~= "build"
    end
    drop_destroyed(handlers, event)
  end
end

return events
