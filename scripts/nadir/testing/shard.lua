-- Divides the scenarios of a test run among the shards of --shard I/N.

local shard = {}

---Scenarios are dealt out in turn. Each file starts one shard further on, so that files with a
---single scenario do not all go to the first shard.
---@param options nadir.internal.Options
---@param file_index integer the file's position in the run, from 0
---@param number integer the scenario's position among those that pass the filter, from 1
---@return boolean whether this run is to do the scenario
function shard.includes(options, file_index, number)
  local i_of_n = options.shard
  return not i_of_n or (file_index + number - 1) % i_of_n[2] + 1 == i_of_n[1]
end

return shard
