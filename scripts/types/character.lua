---@meta
-- Characters, their sheets, and character scripts.

---A sheet. Heights and times of flight are those under a gravity of 9.81 m/s².
---@class nadir.Metrics
---@field height number 1.8
---@field radius number 0.35
---@field crouch_height number 1
---@field run_speed number 6
---@field sprint_speed number 9
---@field crouch_speed number 2.5
---@field fly_speed number 10
---@field step_height number 0.35
---@field max_slope_deg number 45
---@field turn_speed_deg number 720 each second, toward its move
---@field align_speed_deg number 360 each second: how quickly its up turns in the air
---@field jump_height number 1.5
---@field coyote_time number 0.1: it can jump for this long after it runs off the ground
---@field jump_buffer_time number 0.12: a jump that is pressed this long before landing is made
---@field knockback_time number 0.5: how long control takes to come back
---@field push_acceleration number 50 m/s²: it pushes a body with its mass times this, at most
---@field accel_time number 0.12, from rest to `run_speed`. Not for "force", nor are the next six
---@field decel_time number 0.08, from `run_speed` to rest
---@field air_control number 0.5: the share of those rates that it has in the air
---@field time_to_apex number 0.4
---@field fall_gravity_multiplier number 1.6
---@field jump_cut_gravity_multiplier number 2.5, while it rises with jump let go
---@field terminal_fall_speed number 50
---@field ground_acceleration number 50 m/s². Only for "force", as are the next four
---@field air_acceleration number 25 m/s²
---@field extra_gravity number 20 m/s², in the air
---@field drag number 0.35 each second, in the air
---@field jump_cooldown number 0.2: it cannot be grounded for this long after a jump

---Some of a sheet's figures.
---@alias nadir.MetricsFields nadir.Metrics|table<string, number>

---@alias nadir.CharacterModel
---| "dynamic" # keeps to the sheet, and other bodies, joints and explosions act on it
---| "force" # walks by a capped acceleration, and has drag in the air
---| "kinematic" # keeps to the sheet, and dynamic bodies never move it

---What a character, a character class and `spawn` all take.
---@class (exact) nadir.CharacterTraits
---@field name string?
---@field model nadir.CharacterModel? "dynamic" by default
---@field metrics nadir.MetricsFields?
---@field mass number? 70 by default
---@field speed_multiplier number? 1 by default
---@field ground_layers (string|string[])? that it can stand on; all by default
---@field stick_to_surface boolean? on the ground, its up is the surface's; false by default
---@field layer string? "default" by default
---@field color nadir.Color?

---@class (exact) nadir.CharacterFields: nadir.CharacterTraits
---@field position nadir.Vector? of its feet
---@field rotation nadir.Quat?
---@field velocity nadir.Vector? with none, it takes that of the ground under it

---@class (exact) nadir.CharacterControls
---@field move nadir.Vector? a direction in the world; a length over 1 counts as 1
---@field face nadir.Vector? it turns to this, instead of toward `move`
---@field jump boolean? whether the button is down. In flight, it rises
---@field sprint boolean?
---@field crouch boolean? in flight, it sinks
---@field fly boolean?

---@class nadir.Wall
---@field body nadir.Body
---@field point nadir.Vec3
---@field normal nadir.Vec3 out of the wall

---One that was spawned from a class also takes fields of your own, which survive a reload.
---@class nadir.Character
---@field body nadir.Body whose origin is the middle of the capsule
---@field world nadir.World
---@field valid boolean
---@field name string?
---@field position nadir.Vector of its feet. Setting it teleports
---@field rotation nadir.Quat
---@field velocity nadir.Vector in the world; can be set
---@field forward nadir.Vec3 can be set
---@field up nadir.Vec3
---@field right nadir.Vec3
---@field gravity nadir.Vec3 where it is, before its sheet scales that
---@field field nadir.Field? that acts on it
---@field planet nadir.Planet|nadir.Field|nil of that field, or the field itself if it has none
---@field grounded boolean
---@field ground nadir.Body?
---@field ground_normal nadir.Vec3 in the air, against gravity
---@field ground_point nadir.Vec3?
---@field ground_velocity nadir.Vec3 of the ground that it is on, or last left
---@field walls nadir.Wall[] up to four within 1 cm that are too steep to stand on
---@field can_jump boolean it is grounded, or within its coyote time
---@field jump_speed number with which a jump starts
---@field crouching boolean
---@field flying boolean
---@field height number standing or crouching, as it is now
---@field step_offset number added to a camera's height, this smooths out the jolt of steps
---@field model nadir.CharacterModel this and the rest can be set
---@field metrics nadir.Metrics set one figure, or assign a table of some
---@field mass number
---@field speed_multiplier number
---@field ground_layers (string|string[])? nil for all
---@field stick_to_surface boolean
---@field layer string
---@field color nadir.Color
---@field settings table with a class: its own copy of the class's
---@field player boolean with a class: as `spawn` was told
---@field [string] any
local Character = {}

---Holds until the next call. A field that is left out is off.
---@param controls nadir.CharacterControls
function Character:drive(controls) end

---Adds to its velocity in the next tick, and weakens its control for `knockback_time`.
---@param velocity_change nadir.Vector
function Character:knockback(velocity_change) end

---@return number x
---@return number y
---@return number z
function Character:position_xyz() end

---@return number x
---@return number y
---@return number z
function Character:velocity_xyz() end

function Character:destroy() end

---@class (exact) nadir.CharacterClassFields: nadir.CharacterTraits
---@field extends (string|nadir.CharacterClass)? a class, or its module's name, to inherit from
---@field settings table? your own values
---@field init fun(self: nadir.Character)? runs once, when an instance is spawned
---Runs before each tick, after the level's `step`.
---@field step fun(self: nadir.Character, dt: number, input: nadir.Input)?

---@class nadir.CharacterClass
---@field parent nadir.CharacterClass? the class it extends
---@field settings table
---@field [string] any

---@class (exact) nadir.CharacterSpawnOptions: nadir.CharacterFields
---@field player boolean? whether its script should read the input
---@field settings table? other values for some of the class's
