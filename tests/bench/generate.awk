# Writes m0.ll, m1.ll, ...: a made-up program with 85 symbols and about 200 edges in each of
# `n_modules` modules. 2,000 modules are Clang's size. The same count gives the same program.
#
# A module has 60 global functions, 10 static ones, 5 inline ones and 10 variables. Its functions
# form a tree, which keeps them live. Other calls go mostly to nearby modules, and often to a few
# popular ones, as they do in real programs.

function roll(sides) {
  state = (state * 16807) % 2147483647
  return state % sides
}

function pick_module(m, kind) {
  kind = roll(10)
  if (kind < 6) return (m + 1 + roll(20)) % n_modules
  if (kind < 9) return roll(1 + roll(40))
  return roll(n_modules)
}

function call(name) {
  called[name] = 1
  body = body "  call void @" name "(ptr %p)\n"
}

function define(name, linkage, tail, size) {
  for (size = roll(12) == 0 ? 40 + roll(120) : roll(10); size > 0; size--)
    body = body "  store volatile i8 1, ptr %p\n"
  printf "define %s void @%s(ptr %%p) nounwind %s {\n%s  ret void\n}\n", linkage, name, tail, body >file
  defined[name] = 1
  body = ""
}

function write_function(m, f, variable) {
  if (2 * f + 1 < 60) call("f" m "_" (2 * f + 1))
  if (2 * f + 2 < 60) call("f" m "_" (2 * f + 2))
  if (f % 6 == 0) call("s" int(f / 6))
  if (f % 12 == 1) call("inline" (5 * int(m / 4) + int(f / 12)))
  # Calls to other modules go to later functions, so that inlining comes to an end.
  if (f < 59) call("f" pick_module(m) "_" (f + 1 + roll(59 - f)))
  if (f < 45) call("f" pick_module(m) "_" (45 + roll(15)))
  if (f % 3 == 0) {
    variable = "v" (f < 30 ? m : pick_module(m)) "_" (int(f / 3) % 10)
    used[variable] = 1
    body = body "  %v = load i32, ptr @" variable "\n  store volatile i32 %v, ptr %p\n"
  }
  define("f" m "_" f, "dso_local", "")
}

function write_module(m, i, name) {
  file = "m" m ".ll"
  split("", called); split("", defined); split("", used)
  printf "source_filename = \"m%d.c\"\ntarget triple = \"x86_64-pc-linux-gnu\"\n", m >file
  print "target datalayout = \"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128\"" >file
  for (i = 0; i < 60; i++) write_function(m, i)
  for (i = 0; i < 10; i++) define("s" i, "internal", "")
  for (i = 0; i < 5; i++) {
    name = "inline" (5 * int(m / 4) + i)
    print "$" name " = comdat any" >file
    print "define linkonce_odr dso_local void @" name "(ptr %p) nounwind comdat {\n  ret void\n}" >file
    defined[name] = 1
  }
  for (i = 0; i < 10; i++) {
    print "@v" m "_" i " = dso_local global i32 " i >file
    defined["v" m "_" i] = 1
  }
  if (m == 0) {
    printf "@table = global [%d x ptr] [", n_modules >file
    for (i = 0; i < n_modules; i++) {
      printf "%sptr @f%d_0", i ? ", " : "", i >file
      called["f" i "_0"] = 1
    }
    print "]\ndefine i32 @main() {" >file
    print "  %p = alloca ptr\n  store volatile ptr @table, ptr %p\n  ret i32 0\n}" >file
  }
  for (name in called) if (!(name in defined)) print "declare void @" name "(ptr)" >file
  for (name in used) if (!(name in defined)) print "@" name " = external global i32" >file
  close(file)
}

BEGIN {
  state = 1
  for (module = 0; module < n_modules; module++) write_module(module)
}
