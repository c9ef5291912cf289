-- The code and the reference in docs/love.md. Its first block needs LÖVE, so lua.rs runs that one.

local check, lurcher = require("check"), require("lurcher")

local page = check.read("docs/love.md")

check.test("the page's examples run", function()
  local blocks = {}
  for block in page:gmatch("```lua\n(.-)```") do table.insert(blocks, block) end
  assert(#blocks > 1)
  for index = 2, #blocks do assert(loadstring(blocks[index], "=block " .. index))() end
end)

check.test("the page lists every method", function()
  for name in pairs(getmetatable(lurcher.new())) do
    if name ~= "__index" then assert(page:find("`" .. name .. "(", 1, true), name) end
  end
end)

check.test("the binding uses every function of the C interface", function()
  local declarations, code = check.read("bindings/love/lurcher.lua"):match("ffi.cdef %[%[(.-)%]%](.*)")
  for name in declarations:gmatch("(lurcher_[%w_]+)%(") do
    -- The intents are a table by id.
    if name ~= "lurcher_find_intent" then assert(code:find("C%." .. name .. "[^%w_]"), name) end
  end
end)
