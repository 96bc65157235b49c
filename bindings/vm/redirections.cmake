# The symbols that are renamed in each of Lua's files, as redirect_FILE = OLD=NEW...

# heap.c defines these three in terms of the stock ones.
list(APPEND redirect_lstate lua_newstate=vm_stock_newstate)
list(APPEND redirect_lapi lua_getallocf=vm_stock_getallocf lua_setallocf=vm_stock_setallocf)

# lstate.c hashes addresses and the time to make the seed of string hashes. See hash_seed.c.
list(APPEND redirect_lstate luaS_hash=vm_hash_seed)

# `<` compares strings by their bytes, whatever locale the host has set.
list(APPEND redirect_lvm strcoll=strcmp)

# `math`, and `^` both at run time and where the compiler folds constants. See math/elementary.h.
foreach(function sin cos tan asin acos atan2 exp pow sinh cosh tanh log log2 log10)
    list(APPEND redirect_lmathlib ${function}=vm_${function})
endforeach()
list(APPEND redirect_lmathlib luaopen_math=vm_stock_open_math)
list(APPEND redirect_lvm pow=vm_pow)
list(APPEND redirect_lobject pow=vm_pow)

# `tostring`, `..` and `string.format`. See number_format.h.
foreach(name lobject lstrlib)
    list(APPEND redirect_${name} snprintf=vm_snprintf __snprintf_chk=vm_snprintf_chk)
endforeach()

# Every way in which a script or the API adds a key to a table. See table_watch.h.
list(APPEND redirect_lvm luaH_finishset=vm_finishset)
list(APPEND redirect_lapi luaH_set=vm_set luaH_setint=vm_setint)

# `#` on a table. See table_length.c.
list(APPEND redirect_ltable luaH_getn=vm_stock_length)
