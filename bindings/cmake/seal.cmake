# Copies a static library for Linux, with every symbol but anim_* made local, so that a host may
# link its own ufbx, meshoptimizer or Rust. It takes INPUT, OUTPUT, HEADER, LINKER, NM, OBJCOPY and AR.

file(READ "${HEADER}" header)
string(REGEX MATCHALL "[ *]anim_[a-z0-9_]+\\(" wanted "${header}")
list(TRANSFORM wanted REPLACE "^.(.*).$" "--undefined=\\1")

set(object "${OUTPUT}.o")
execute_process(COMMAND "${LINKER}" -r ${wanted} "${INPUT}" -o "${object}" COMMAND_ERROR_IS_FATAL ANY)
# Bitcode of several modules, end to end, would stop nm.
execute_process(COMMAND "${OBJCOPY}" --remove-section=.llvmbc --remove-section=.llvmcmd "${object}"
  COMMAND_ERROR_IS_FATAL ANY)
# objcopy makes a "unique" symbol, such as a static in an inline C++ function, local only by way of weak.
execute_process(COMMAND "${NM}" -g "${object}" OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " u [^\n]+" unique "${symbols}")
if(unique)
  list(TRANSFORM unique REPLACE " u " "--weaken-symbol=")
  execute_process(COMMAND "${OBJCOPY}" ${unique} "${object}" COMMAND_ERROR_IS_FATAL ANY)
endif()
# A group would give way to the host's of the same name, whose symbols ours no longer see.
execute_process(COMMAND "${OBJCOPY}" --wildcard --keep-global-symbol=anim_* --remove-section=.group "${object}"
  COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE "${OUTPUT}")
execute_process(COMMAND "${AR}" rcs "${OUTPUT}" "${object}" COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE "${object}")
