-- Recursion, sorting, patterns and allocation.
local function fib(n) return n < 2 and n or fib(n - 1) + fib(n - 2) end
local total = 0
for _ = 1, tonumber(arg[1]) do
  total = total + fib(24)
  local numbers, seed = {}, 1
  for i = 1, 12000 do
    seed = (seed * 1103515245 + 12345) % 2147483648
    numbers[i] = seed
  end
  table.sort(numbers, function(a, b) return a < b end)
  local words = {}
  for i = 1, 6000 do words[i] = string.format("key%d=%x", i, numbers[i]) end
  local text = table.concat(words, ", ")
  for key, value in text:gmatch("(%a+%d+)=(%x+)") do
    total = total + #key + #value
  end
  local tree = {}
  for i = 1, 20000 do tree[i % 512] = {left = tree[(i - 1) % 64], i} end
  total = total + #text:gsub("%d%d", "#")
end
print(total)
