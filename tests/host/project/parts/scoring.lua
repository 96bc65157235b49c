-- A module for the tests to edit.

return {
  points = function()
    return 1
  end,
}
