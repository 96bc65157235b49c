-- Writes GLB files, for the hero and for the tests' models. Indices count from 0, as in glTF.

local json = require "nadir.util.json"

local Writer = {}
Writer.__index = Writer

local WIDTHS = { SCALAR = 1, VEC2 = 2, VEC3 = 3, VEC4 = 4, MAT4 = 16 }
-- glTF's component type for each format of `string.pack`.
local COMPONENT_TYPES = { B = 5121, H = 5123, f = 5126 }

local function pad(text, filler)
  return text .. filler:rep(-#text % 4)
end

-- Appends an entry to one of the file's lists, such as "nodes", and returns its index.
function Writer:add(list, entry)
  self.document[list] = self.document[list] or {}
  table.insert(self.document[list], entry)
  return #self.document[list] - 1
end

-- Stores a flat list of numbers, unless the file has it already, and returns the accessor's index.
-- `format` is "f" by default.
function Writer:accessor(kind, numbers, format, is_normalized)
  format = format or "f"
  local width, packed, low, high = WIDTHS[kind], {}, {}, {}
  for i, number in ipairs(numbers) do
    packed[i] = string.pack("<" .. format, number)
    local stored, axis = string.unpack("<" .. format, packed[i]), (i - 1) % width + 1
    low[axis] = math.min(low[axis] or stored, stored)
    high[axis] = math.max(high[axis] or stored, stored)
  end
  local bytes = table.concat(packed)
  local key = kind .. format .. bytes
  if self.accessors[key] then
    return self.accessors[key]
  end
  local view =
    self:add("bufferViews", { buffer = 0, byteOffset = #self.bytes, byteLength = #bytes })
  self.bytes = self.bytes .. pad(bytes, "\0")
  local needs_range = format == "f" and width <= 3 -- glTF asks for it of positions and times.
  self.accessors[key] = self:add("accessors", {
    bufferView = view,
    componentType = COMPONENT_TYPES[format],
    normalized = is_normalized,
    type = kind,
    count = #numbers // width,
    min = needs_range and low or nil,
    max = needs_range and high or nil,
  })
  return self.accessors[key]
end

-- Adds a clip. Each channel is { node, path, times, values, interpolation }, where `times` is a
-- list or the index of an accessor, and `values` is a flat list.
function Writer:clip(name, channels)
  local clip = { name = name, channels = {}, samplers = {} }
  for i, channel in ipairs(channels) do
    local node, path, times, values, interpolation = table.unpack(channel)
    local kind = path == "rotation" and "VEC4" or path == "weights" and "SCALAR" or "VEC3"
    clip.channels[i] = { sampler = i - 1, target = { node = node, path = path } }
    clip.samplers[i] = {
      input = type(times) == "table" and self:accessor("SCALAR", times) or times,
      output = self:accessor(kind, values),
      interpolation = interpolation,
    }
  end
  self:add("animations", clip)
end

-- Returns the file's contents. `roots` lists the nodes at the top of its scene.
function Writer:finish(roots)
  self.document.scenes = { { nodes = roots } }
  self.document.buffers = { { byteLength = #self.bytes } }
  local text = json(self.document):gsub("\n *", ""):gsub('": ', '":')
  text = pad(text, " ")
  local chunks = string.pack("<I4c4", #text, "JSON") .. text
  chunks = chunks .. string.pack("<I4c4", #self.bytes, "BIN") .. self.bytes
  return string.pack("<c4I4I4", "glTF", 2, 12 + #chunks) .. chunks
end

-- Returns a writer for a new file.
return function()
  local document = { asset = { version = "2.0", generator = "Nadir" }, scene = 0 }
  return setmetatable({ document = document, bytes = "", accessors = {} }, Writer)
end
