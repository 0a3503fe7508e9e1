# Writes OUTPUT, the C++ file that holds the text of FILES. See cubenoc_embed.
set(entries "")
foreach(name IN LISTS FILES)
    file(READ ${name} text)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"${HEADER}\"
using Files = std::remove_cvref_t<decltype(${FUNCTION}())>;
const Files& ${FUNCTION}() {
static const Files files = {
${entries}};
return files;
}
")
