# A script that writes the file FONT as a C array, in the file OUTPUT. Unlike the assembler's
# .incbin, an array works with every compiler.

file(READ ${FONT} digits HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")
file(WRITE ${OUTPUT} "const unsigned char nd_font_file[] = \"${escaped}\";\n")
