-- Edits data/rules/sums.td through Neovim's own client. `cargo xtask conformance editor` runs it.

local PATIENCE_MS = 60000

---@param method string
---@param word string the request is about its first occurrence
---@return table
local function ask(method, word)
  vim.fn.cursor(1, 1)
  vim.fn.search(word)
  local params = vim.lsp.util.make_position_params(0, 'utf-16')
  local _, reply = next(assert(vim.lsp.buf_request_sync(0, method, params, PATIENCE_MS)))
  return reply.result
end

---@param count integer
---@return table[]
local function await_diagnostics(count)
  assert(vim.wait(PATIENCE_MS, function() return #vim.diagnostic.get(0) == count end), count .. ' diagnostics')
  return vim.diagnostic.get(0)
end

local function edit()
  vim.cmd('edit tests/lsp/data/rules/sums.td')
  local is_ready = false
  local client = vim.lsp.start_client({
    cmd = { os.getenv('DAGSEL'), 'lsp' },
    root_dir = vim.fn.getcwd(),
    on_attach = function() is_ready = true end,
  })
  vim.lsp.buf_attach_client(0, client)
  assert(vim.wait(PATIENCE_MS, function() return is_ready end), 'the server starts')

  assert(ask('textDocument/definition', 'MAD')[1].uri:match('/chip%.td$'), 'definition')
  assert(ask('textDocument/hover', 'MAD').contents.value:match('on `chip2`'), 'hover')

  vim.fn.append('$', 'def : Pat<(sub i32:$a, $b), (ADDD $a, $b)>;')
  local fault = await_diagnostics(1)[1]
  assert(fault.message:match('did you mean `ADD`') and fault.lnum == 3 and fault.col == 29, vim.inspect(fault))
  assert(#ask('textDocument/completion', 'ADDD') > 0, 'completion')
  vim.cmd('$delete')
  await_diagnostics(0)
end

local is_done, reason = pcall(edit)
io.stderr:write(is_done and '' or 'error: ' .. tostring(reason) .. '\n')
vim.cmd(is_done and 'quitall!' or 'cquit 1')
