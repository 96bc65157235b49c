return {
  version = 1,
  values = {
    power = 2.5,
    ["racer.grip"] = 9,
  },
}
