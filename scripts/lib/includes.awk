# The rules of scripts/lint-includes. The input is the path of each C++ file from the root.

BEGIN {
    # What each library may use. CMake links the same.
    uses["hw"] = ""
    uses["io"] = "hw"
    uses["traffic"] = "hw io"
    uses["rtl"] = "hw io"
    uses["tlm"] = "hw"
    uses["testbench"] = "hw io traffic rtl tlm"
}

{
    files[NR] = $0
    exists[$0] = 1
}

END {
    for (library in uses) read_list(library)
    for (i = 1; i <= NR; i++) if (owner(files[i]) != "tests") read_includes(files[i])
    propagate()
    for (i = 1; i <= includes; i++) check_include(i)
    for (i = 1; i <= entries; i++) check_entry(entry[i])
    exit failed
}

function owner(path) { return substr(path, 1, index(path, "/") - 1) }
function installed(path) { return path ~ /^[^\/]+\/include\// }
function list_of(library) { return library "/internal_headers.txt" }

function fail(place, why) {
    print place ": " why
    failed = 1
}

function read_list(library,    list, number, text) {
    list = list_of(library)
    for (number = 1; (getline text < list) > 0; number++) {
        gsub(/#.*|[ \t\r]/, "", text)
        if (text == "") continue
        entry[++entries] = library "/" text
        listed[library "/" text] = list ":" number
    }
    close(list)
}

# Without "." and "..".
function normal(path,    count, depth, k, parts, kept) {
    count = split(path, parts, "/")
    for (k = 1; k <= count; k++) {
        if (parts[k] == ".." && depth > 0 && kept[depth] != "..") depth--
        else if (parts[k] != "." && parts[k] != "") kept[++depth] = parts[k]
    }
    path = kept[1]
    for (k = 2; k <= depth; k++) path = path "/" kept[k]
    return path
}

# The file of this project that the compiler would open, or "".
function resolve(file, name, quoted,    library, path) {
    if (quoted && (path = normal(file "/../" name)) in exists) return path
    if (quoted && (path = normal(name)) in exists) return path
    for (library in uses) if ((path = normal(library "/include/" name)) in exists) return path
    return ""
}

function read_includes(file,    number, text, quoted) {
    for (number = 1; (getline text < file) > 0; number++) {
        if (!sub(/^[ \t]*#[ \t]*include[ \t]*/, "", text)) continue
        quoted = text ~ /^"/
        text = substr(text, 2)
        sub(/[">].*/, "", text)
        from[++includes] = file
        line[includes] = number
        spelling[includes] = text
        to[includes] = resolve(file, text, quoted)
    }
    close(file)
}

function brings_systemc(k) {
    if (to[k] != "") return to[k] in systemc_header || to[k] ~ /^hw\/systemc\//
    return spelling[k] ~ /^((systemc|tlm)(\.h)?$|(sysc|tlm_core|tlm_utils)\/)/
}

# Finds the installed headers that need SystemC, and the headers that another library reaches.
function propagate(    changed, k) {
    do {
        changed = 0
        for (k = 1; k <= includes; k++) {
            if (installed(from[k]) && !(from[k] in systemc_header) && brings_systemc(k))
                changed = systemc_header[from[k]] = 1
            if (to[k] in reached || !(owner(from[k]) in uses)) continue
            if (owner(from[k]) != owner(to[k]) || from[k] in reached) changed = reached[to[k]] = 1
        }
    } while (changed)
}

function in_kernel(file) {
    return owner(file) == "hw" && file !~ /^hw\/systemc\// && !(file in systemc_header)
}

# Why `file` may not include `header`, or "".
function objection(file, header,    user, library) {
    user = owner(file)
    library = owner(header)
    if (user == "examples")
        return installed(header) || library == user ? "" : "is not installed, so no example may include it"
    if (user != library && !index(" " uses[user] " ", " " library " "))
        return "belongs to " library ", on which " user " may not depend"
    if (installed(header)) return ""
    if (installed(file)) return "is not installed, so no installed header may include it"
    if (header in listed) return ""
    if (user != library) return "is private to " library "; see " list_of(library)
    if (file in listed) return "is private to " library ", but " list_of(library) " offers this file to others"
    return ""
}

function check_include(k,    place, why) {
    place = from[k] ":" line[k]
    if (to[k] != "" && (why = objection(from[k], to[k])) != "")
        fail(place, to[k] " " why)
    else if (in_kernel(from[k]) && brings_systemc(k))
        fail(place, spelling[k] " brings SystemC into the kernel; only hw/systemc may use it")
}

function check_entry(header) {
    if (!(header in exists)) fail(listed[header], header " does not exist")
    else if (installed(header)) fail(listed[header], header " is installed, and needs no entry")
    else if (!(header in reached)) fail(listed[header], header " is used by no other library")
}
