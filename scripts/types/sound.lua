---@meta
-- Sound files, and the sources that play them in a world.

---A sound file, from `nadir.load_sound`. Its properties are read-only.
---@class nadir.Sound
---@field duration number In seconds, at a pitch of 1.
---@field channels integer How many channels the file has.
---@field sample_rate integer The file's sample rate, in Hz.

---The options of `world:sound`. With no `position` and no `body`, the sound is not placed in the
---world, and is the same wherever the camera is.
---@class (exact) nadir.SoundOptions
---@field name string? A name for `world:find`. A reload also recognises the source by it.
---@field position nadir.Vector? Where the sound is. With a `body`, in that body's local space.
---A body that the sound moves with and ends with. A vehicle or a character stands for its body.
---@field body nadir.Member?
---@field owner any? Anything that has `valid`. The sound also ends when that is destroyed.
---@field volume number? Multiplies the amplitude; 1 by default.
---Multiplies the speed and the frequency; 1 by default. 2 is an octave up, and 0 holds the sound.
---@field pitch number?
---The sound has its full volume this near to the camera, and half at twice the distance; 5 m by
---default.
---@field radius number?
---@field loop boolean? Whether the sound repeats until the source is destroyed; false by default.

---A sound that is playing, from `world:sound`. A property is read-only unless it says that it can
---be set.
---@class nadir.SoundSource
---False once it has played to its end in simulated time, been destroyed, or lost its body or owner.
---@field valid boolean
---@field name string? The name for `world:find`. Can be set.
---@field sound nadir.Sound The sound that it plays.
---@field body nadir.Body? The body that it moves with, if any.
---@field owner any The thing that it ends with, if any.
---@field loop boolean Whether it repeats.
---@field position nadir.Vector? Where it is, in world space or in its body's. Can be set.
---@field volume number From 0 to 1,000,000. Can be set.
---@field pitch number From 0 to 1,000. Can be set.
---@field radius number The distance within which it has its full volume, in metres. Can be set.
local SoundSource = {}

---Stops the sound. This does nothing if it has already ended.
function SoundSource:destroy() end
