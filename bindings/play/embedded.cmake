# Defines embed_scripts(TARGET), which builds the shipped scripts into a target as
# `script_embedded_files`. The assembler reads each file, so this works in a cross build too.

function(embed_scripts target)
    set(folder ${PROJECT_SOURCE_DIR}/scripts)
    file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
    # A host has no use for the program's own code, the tests or the editor's files.
    list(FILTER names EXCLUDE REGEX
        "^(digests|template|types|examples/scenarios|nadir/(app|cli|testing|window))/|(^|/)\\.")
    set(number 0)
    foreach(name ${names})
        math(EXPR number "${number} + 1")
        string(APPEND files "EMBED(${number}, \"${folder}/${name}\")\n")
        string(APPEND entries "    {\"${name}\", embedded_start_${number}, embedded_end_${number}},\n")
    endforeach()
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.c.in ${output} @ONLY)
    list(TRANSFORM names PREPEND ${folder}/)
    set_source_files_properties(${output} PROPERTIES OBJECT_DEPENDS "${names}")
    target_sources(${target} PRIVATE ${output})
endfunction()
