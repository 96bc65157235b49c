---@meta
-- Characters, their metrics, and character classes.

---The numbers that say how a character moves. A whole set is called a sheet. Jump heights and times
---are for a gravity of 9.81 m/s².
---@class nadir.Metrics
---@field height number The height of the capsule when standing; 1.8 m by default.
---@field radius number The radius of the capsule; 0.35 m by default.
---@field crouch_height number The height of the capsule when crouching; 1 m by default.
---@field run_speed number The speed at full stick; 6 m/s by default.
---@field sprint_speed number The speed when sprinting; 9 m/s by default.
---@field crouch_speed number The speed when crouching; 2.5 m/s by default.
---@field fly_speed number The speed when flying; 10 m/s by default.
---@field swim_speed number The speed through the water when swimming; 3 m/s by default.
---@field step_height number The highest step that the character walks up; 0.35 m by default.
---@field max_slope_deg number The steepest slope that counts as ground; 45° by default.
---@field turn_speed_deg number How fast the character's heading turns; 720°/s by default.
---@field align_speed_deg number How fast the character turns upright in the air; 360°/s by default.
---@field jump_height number The height of a jump with the button held; 1.5 m by default.
---How long after running off an edge a jump still works; 0.1 s by default.
---@field coyote_time number
---How long before landing jump can be pressed, and still make a jump; 0.12 s by default.
---@field jump_buffer_time number
---How long control takes to return after a knockback; 0.5 s by default.
---@field knockback_time number
---The character pushes a body with a force of at most its own mass times this; 50 m/s² by default.
---@field push_acceleration number
---The time from rest to `run_speed`; 0.12 s by default. The "force" model ignores it.
---@field accel_time number
---The time from `run_speed` to rest; 0.08 s by default. The "force" model ignores it.
---@field decel_time number
---The fraction of its acceleration on the ground that the character has in the air; 0.5 by default.
---The "force" model ignores it.
---@field air_control number
---The time from take-off to the top of a full jump; 0.4 s by default. With `jump_height`, it sets
---the character's gravity. The "force" model ignores it.
---@field time_to_apex number
---Multiplies gravity while the character falls; 1.6 by default. The "force" model ignores it.
---@field fall_gravity_multiplier number
---Multiplies gravity if jump is released while the character rises, so that a tap gives a lower
---jump; 2.5 by default. The "force" model ignores it.
---@field jump_cut_gravity_multiplier number
---The greatest speed of a fall; 50 m/s by default. The "force" model ignores it.
---@field terminal_fall_speed number
---The greatest acceleration on the ground; 50 m/s² by default. Only the "force" model uses it.
---@field ground_acceleration number
---The greatest acceleration of steering in the air; 25 m/s² by default. Only the "force" model uses
---it.
---@field air_acceleration number
---An acceleration that is added to gravity in the air; 20 m/s² by default. Only the "force" model
---uses it.
---@field extra_gravity number
---Linear damping in the air, in 1/s; 0.35 by default. Only the "force" model uses it.
---@field drag number
---How long after a jump the character cannot land; 0.2 s by default. Only the "force" model uses
---it.
---@field jump_cooldown number

---A table with any of the metrics, such as `{ run_speed = 8 }`.
---@alias nadir.MetricsFields nadir.Metrics|table<string, number>

---How a character accelerates, and what can push it.
---@alias nadir.CharacterModel
---| "dynamic" # Moves exactly as its metrics say, and bodies, joints and explosions can push it.
---| "force" # Walks with a limited acceleration, has drag in the air, and can be pushed.
---| "kinematic" # Moves exactly as its metrics say, and dynamic bodies never push it.

---The fields that `world:character`, `nadir.character` and `world:spawn` all accept.
---@class (exact) nadir.CharacterTraits
---@field name string? A name for `world:find`. In a class, it is the name of the class.
---@field model nadir.CharacterModel? The default is "dynamic".
---@field metrics nadir.MetricsFields? The metrics that differ from the defaults.
---@field mass number? The mass; 70 kg by default.
---@field speed_multiplier number? Multiplies each of the character's top speeds; 1 by default.
---@field ground_layers (string|string[])? The layers that can be stood on; all by default.
---If true, the character's up is the normal of the ground that it stands on, so it can run up walls
---and round loops. The default is false.
---@field stick_to_surface boolean?
---@field scripted boolean? Whether a script sets the character's velocity; false by default.
---@field data table? Your own values for `character.body.data`. Each instance copies its class's.
---@field layer string? The name of the character's collision layer, which is "default" by default.
---@field color nadir.Color? The colour that the capsule is drawn in.
---Drawn in place of the capsule. A model stands at the feet, and a shape is centred on the capsule.
---@field visual (nadir.Model|nadir.Shape)?

---The argument of `world:character`.
---@class (exact) nadir.CharacterFields: nadir.CharacterTraits
---@field position nadir.Vector? The position of the feet; { 0, 0, 0 } by default.
---@field rotation nadir.Quat? The default is upright and facing -Z.
---@field velocity nadir.Vector? The starting velocity; by default, that of the ground underfoot.

---The argument of `character:drive`.
---@class (exact) nadir.CharacterControls
---The direction to move in, in world space. Its length is the fraction of full speed, and a length
---over 1 counts as 1.
---@field move nadir.Vector?
---@field face nadir.Vector? The direction to turn toward; by default, that of `move`.
---@field jump boolean? Whether the jump button is down. Flying or swimming, the character rises.
---@field sprint boolean? Whether to move at `sprint_speed`.
---@field crouch boolean? Whether to crouch. Flying or swimming, the character descends instead.
---@field fly boolean? Whether to fly, free of gravity.

---Where a character sits, in the frame of the body that it sits on.
---@class (exact) nadir.SitOptions
---@field position nadir.Vector? The position of the feet; the body's origin by default.
---@field rotation nadir.Quat? By default, the character is upright on the body and faces forward.

---The argument of `character:stand`.
---@class (exact) nadir.StandOptions
---Where to put the feet if there is room, in the frame of the body that the character sits on.
---@field position nadir.Vector?

---A surface that a character touches, and that is too steep to stand on.
---@class nadir.Wall
---@field body nadir.Body The body that the wall is part of.
---@field point nadir.Vec3 The point of contact, in world space.
---@field normal nadir.Vec3 The normal, which points out of the wall.
---@field surface nadir.Surface? The surface at that point, if there is one.

---An upright capsule that walks and jumps, made by `world:character` or `world:spawn`. A property
---is read-only unless it says that it can be set.
---@class nadir.Character: nadir.Animated
---@field body nadir.Body The character's body, whose origin is the middle of the capsule.
---@field world nadir.World The world that the character is in.
---@field valid boolean False once the character is destroyed.
---@field name string? The name for `world:find`. Can be set.
---@field position nadir.Vector The position of the feet. Can be set, which teleports the character.
---@field rotation nadir.Quat The rotation of the capsule. Can be set.
---@field velocity nadir.Vector The velocity in world space, in m/s. Can be set.
---@field forward nadir.Vec3 The direction that the character faces. Can be set.
---@field up nadir.Vec3 The direction from the feet to the head.
---@field right nadir.Vec3 The direction to the character's right.
---@field gravity nadir.Vec3 The gravity at the character in m/s², before its metrics scale it.
---@field field nadir.Field? The gravity field that acts on the character, if any.
---The planet that `field` belongs to. If the field has no planet, this is the field itself.
---@field planet nadir.Planet|nadir.Field|nil
---@field grounded boolean Whether the character stands on ground.
---@field ground nadir.Body? The body that the character stands on, or nil in the air.
---@field ground_normal nadir.Vec3 The ground's normal. In the air, it points against gravity.
---@field ground_point nadir.Vec3? Where the character touches the ground, or nil in the air.
---@field ground_surface nadir.Surface? The surface underfoot, or nil if there is none.
---The velocity of the ground underfoot, of the seat, or of the water while swimming. In the air,
---it is that of whichever the character left.
---@field ground_velocity nadir.Vec3
---@field walls nadir.Wall[] Up to four surfaces within 1 cm that are too steep to stand on.
---Whether the character is on the ground, swims at the surface, or is within its `coyote_time`.
---@field can_jump boolean
---@field jump_speed number The upward speed at the start of a jump, in m/s.
---@field crouching boolean Whether the character is crouching. It stands up only where it has room.
---@field flying boolean Whether the character is flying.
---@field swimming boolean Whether the character is afloat in water, or diving.
---@field seat nadir.Body? The body that the character sits on, or nil.
---@field height number The present height of the capsule in metres, standing or crouching.
---@field step_offset number Add this many metres to a camera's height to smooth the jolt of a step.
---@field model nadir.CharacterModel How the character accelerates. Can be set.
---The character's metrics. Set one, as in `metrics.run_speed = 8`, or assign a table of several.
---@field metrics nadir.Metrics
---@field mass number The mass in kg. Can be set.
---@field speed_multiplier number Multiplies each of the character's top speeds. Can be set.
---@field ground_layers (string|string[])? The layers that can be stood on; nil for all. Can be set.
---@field stick_to_surface boolean Whether up follows the ground's normal. Can be set.
---While this is true, the character keeps the `velocity` that you give it. It has no gravity,
---steering or jump, and is never `grounded`, but it still collides and slides. Can be set.
---@field scripted boolean
---@field layer string The name of the collision layer. Can be set.
---@field color nadir.Color The colour that the capsule is drawn in. Can be set.
---@field visual (nadir.Model|nadir.Shape)? What is drawn in place of the capsule. Can be set.
---@field settings table For an instance of a class: its own copy of the class's settings.
---For an instance of a class: the `player` option of `spawn`. Can be set.
---@field player boolean|integer
---@field [string] any An instance of a class can hold fields of your own. They survive a reload.
local Character = {}

---Sets the character's controls, which stay until the next call. A control that is left out is off.
---@param controls nadir.CharacterControls
function Character:drive(controls) end

---Jumps in the next tick, from the ground or in the air, and raises "jumped". The character rises
---by exactly `height` under its present gravity, whether or not jump is held. This takes the place
---of a press of jump. It does nothing to a character that is flying, scripted or has no gravity.
---@param height number The height in metres, from 0 to 10,000; `jump_height` if it is left out.
---@overload fun(self: nadir.Character)
function Character:jump(height) end

---Adds to the character's velocity in the next tick, and weakens its control for `knockback_time`.
---@param velocity_change nadir.Vector The change in m/s, in world space.
function Character:knockback(velocity_change) end

---Seats the character, which then goes wherever the body does and ignores its controls. It has no
---weight and collides with nothing. Sensors find it, and so do queries that do not ignore the body.
---It stands if the body is destroyed, or if you set its `position`.
---@param body nadir.Member A body, or a vehicle or another character, which stands for its body.
---@param options nadir.SitOptions?
function Character:sit(body, options) end

---Takes the character off its seat, with the seat's velocity. It stands upright at the nearest
---place where it fits, and never behind a wall.
---@param options nadir.StandOptions?
---@return boolean standing False if there is no room, in which case it stays seated.
function Character:stand(options) end

---Returns `position` as three numbers, without allocating a vector.
---@return number x
---@return number y
---@return number z
function Character:position_xyz() end

---Returns `velocity` as three numbers, without allocating a vector.
---@return number x
---@return number y
---@return number z
function Character:velocity_xyz() end

---Removes the character and its body from the world.
function Character:destroy() end

---The argument of `nadir.character`.
---@class (exact) nadir.CharacterClassFields: nadir.CharacterTraits
---@field extends (string|nadir.CharacterClass)? The parent class, or the name of its module.
---@field settings table? Values of your own, which are merged over those of the parent class.
---Runs when the character lands on a body, runs into one, or is hit by one. Give it here, and not
---as a method that is added to the class afterward.
---@field impact fun(self: nadir.Character, impact: nadir.Impact)?
---@field init fun(self: nadir.Character)? Runs once, when an instance is spawned.
---Runs before each tick, after the level's `step`.
---@field step fun(self: nadir.Character, dt: number, input: nadir.Input)?
---Runs after each tick's physics and its event handlers.
---@field after_step fun(self: nadir.Character, dt: number)?

---A class that `nadir.character` returns, and that `world:spawn` makes instances of.
---@class nadir.CharacterClass
---@field parent nadir.CharacterClass? The class that this one extends.
---@field settings table The class's settings, including those that it inherits.
---@field [string] any The fields that defined the class, and methods of your own.

---The options of `world:spawn` for a character class. They override the class's fields.
---@class (exact) nadir.CharacterSpawnOptions: nadir.CharacterFields
---The player who moves it, from 1 to 4. `true` is player 1. This sets `self.player`, which tells
---the class's `step` to read the input, and that `step` is given this player's input.
---@field player boolean|integer?
---@field settings table? Values that replace some of the class's settings, for this instance.
