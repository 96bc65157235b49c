return { version = 1, values = { bonus = 100, of_another_level = 2 } }
