# The symbols that are renamed in each of Lua's files, as redirect_FILE = OLD=NEW...

# heap.c defines these three in terms of the stock ones.
list(APPEND redirect_lstate lua_newstate=vm_stock_newstate)
list(APPEND redirect_lapi lua_getallocf=vm_stock_getallocf lua_setallocf=vm_stock_setallocf)

# lstate.c hashes addresses and the time to make the seed of string hashes. See hash_seed.c.
list(APPEND redirect_lstate luaS_hash=vm_hash_seed)

# `<` compares strings by their bytes, whatever locale the host has set.
list(APPEND redirect_lvm strcoll=strcmp)
