# Writes a program of one `shape` and `size` as .ll files. With `edited`, it writes only lib.ll, as it
# is after an edit. Every function is small, so that no cost of LLVM's own grows faster than `size`.
#
#   modules   `size` modules. Each has a function that calls `target`, and a copy of an inline one.
#   callers   One module of `size` functions that each call `target`.
#   chain     `size` functions that each call the next, down to `target`. The edit changes them all.
#   imports   One module that imports `size` functions from another, `target` among them.

function begin(name) {
  if (file) close(file)
  file = name ".ll"
  print "target triple = \"x86_64-pc-linux-gnu\"\nsource_filename = \"" name ".c\"" >file
}

function declare(name) {
  print "declare void @" name "(ptr)" >file
}

# `callees` are parted by spaces.
function define(linkage, name, attributes, callees, n_stores, names, i, n) {
  print "define " linkage " void @" name "(ptr %p) nounwind " attributes " {" >file
  n = split(callees, names)
  for (i = 1; i <= n; i++) print "  call void @" names[i] "(ptr %p)" >file
  while (n_stores-- > 0) print "  store volatile i8 1, ptr %p" >file
  print "  ret void\n}" >file
}

function write_library(i) {
  begin("lib")
  define("dso_local", "target", shape == "chain" ? "noinline" : "", "", 1 + edited)
  for (i = 1; shape == "imports" && i < size; i++) define("dso_local", "g" i, "", "", 1)
  for (i = 1; shape == "chain" && i <= size; i++)
    define("dso_local", "g" i, "noinline \"frame-pointer\"=\"" (edited ? "all" : "none") "\"",
           i < size ? "g" (i + 1) : "target", 1)
}

function write_users(i, callee) {
  for (i = 0; i < (shape == "chain" ? 1 : size); i++) {
    callee = shape == "chain" ? "g1" : shape == "imports" && i > 0 ? "g" i : "target"
    if (i == 0 || shape == "modules") begin("user" i)
    if (i == 0 || shape != "callers") declare(callee)
    if (shape == "modules") {
      print "$shared = comdat any" >file
      define("linkonce_odr dso_local", "shared", "noinline comdat", "", 1)
    }
    define("dso_local", "f" i, "", shape == "modules" ? callee " shared" : callee, 1)
  }
}

function write_main(i, n) {
  begin("main")
  n = shape == "chain" ? 1 : size
  for (i = 0; i < n; i++) declare("f" i)
  printf "@table = dso_local global [%d x ptr] [", n >file
  for (i = 0; i < n; i++) printf "%sptr @f%d", i ? ", " : "", i >file
  print "]\ndefine dso_local i32 @main() {" >file
  print "  %p = alloca ptr\n  store volatile ptr @table, ptr %p\n  ret i32 0\n}" >file
}

BEGIN {
  write_library()
  if (!edited) {
    write_users()
    write_main()
  }
}
