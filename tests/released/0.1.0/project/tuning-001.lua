return {
  version = 1,
  values = {
    drag = 4.5,
    planet = "mars",
    ["racer.grip"] = 9,
    show_field = true,
  },
}
