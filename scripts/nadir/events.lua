-- A world's event handlers, and delivering a tick's events to them.

local check = require "nadir.check"
local host = require "nadir.host"
local native = require "nadir.native"

---@class nadir.internal.Subscription: nadir.Subscription
---@field handlers table<string, nadir.internal.Subscription[]> all of its world's, by event
---@field event string
---@field handle function
---@field declared boolean? whether a level's `build` made it
local Subscription = {}
Subscription.__index = Subscription
Subscription.__name = "subscription"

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

-- The event that ends each one that begins something.
local ENDINGS = { contact = "separate", enter = "leave" }

---Lists are replaced and never changed, so that a handler may add or remove handlers.
---@param handlers table<string, nadir.internal.Subscription[]>
---@param event string
---@param added nadir.internal.Subscription?
local function relist(handlers, event, added)
  local list = {}
  for _, subscription in ipairs(handlers[event] or {}) do
    list[#list + 1] = subscription.valid and subscription or nil
  end
  list[#list + 1] = added
  handlers[event] = list[1] and list
end

Subscription.destroy = native.entry(function(self)
  if getmetatable(self) ~= Subscription or not self.valid then
    check.fail("destroy", "must be called, with a colon, on a subscription that is still valid")
  end
  self.valid = false
  relist(self.handlers, self.event)
end)

---One handler may destroy a body that a later event would introduce. That event is not delivered,
---and neither is the one that ends it.
---@param hooks table
---@param list table[]
local function deliver(hooks, list)
  local unmet = hooks.unmet
  for _, event in ipairs(list) do
    local first, second = event.a or event.sensor, event.b or event.body
    local ending, muted = ENDINGS[event.type], first and unmet[first] and unmet[first][second]
    local subject = not first and (event.character or event.body)
    if ending and not (first.valid and second.valid) then
      unmet[first] = unmet[first] or setmetatable({}, getmetatable(unmet))
      unmet[first][second] = ending
    elseif muted ~= event.type then
      if event.joint and not first then
        event.a, event.b = second, nil -- As in the joint's own fields.
      end
      local owner = subject and hooks.owners[subject]
      event.character = native.type(owner) == "character" and owner or nil
      for _, subscription in ipairs(hooks.handlers[event.type] or {}) do
        local gone = ending and not (first.valid and second.valid) or subject and not subject.valid
        if subscription.valid and not gone then
          subscription.handle(event)
        end
      end
    end
  end
end

---The body of world:on.
---@param world nadir.World
---@param event any
---@param handle any
---@return nadir.Subscription
function events.subscribe(world, event, handle)
  check.type("on", "the event", event, "string")
  if native.nearest(event, NAMES) ~= event then
    check.fail("on", "%s", native.unknown("event", event, NAMES))
  end
  check.type("on", "the handler", handle, "function")

  local hooks = native.hooks(world)
  hooks.handlers = hooks.handlers or {}
  hooks.unmet = hooks.unmet or setmetatable({}, { __mode = "k" })
  hooks.deliver = hooks.deliver
    or function(list)
      (hooks.enter or host.guard)(deliver, hooks, list)
    end
  local declared = hooks.declare ~= nil and not native.is_stepping(world)
  local subscription =
    { valid = true, handlers = hooks.handlers, event = event, handle = handle, declared = declared }
  relist(hooks.handlers, event, setmetatable(subscription, Subscription))
  return subscription
end

---Before `build` runs again, removes the handlers that it added last time.
---@param world nadir.World
function events.forget_declared(world)
  local handlers = native.hooks(world).handlers or {}
  for event, list in pairs(handlers) do
    for _, subscription in ipairs(list) do
      subscription.valid = subscription.valid and not subscription.declared
    end
    relist(handlers, event)
  end
end

return events
