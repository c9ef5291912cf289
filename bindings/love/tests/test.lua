-- Run this in the repository's root: luajit bindings/love/tests/test.lua TEMP_FOLDER

package.path = "bindings/love/?.lua;bindings/love/tests/?.lua;" .. package.path
local check = require("check")

for _, topic in ipairs { "runtime", "bodies", "minds", "ticks", "answers", "levels", "fights", "manual" } do
  require("test_" .. topic)
end

print(("%d passed, %d failed"):format(check.passed, check.failed))
os.exit(check.failed == 0 and 0 or 1, true)
