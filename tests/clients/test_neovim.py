"""The set-up from the manual, in a real Neovim without a screen."""

import re
import subprocess

from support.client import TRUENIB, environment
from support.clients import ROOT, environment_with, tool

# Neovim counts columns in bytes, which the first words put to the test.
DRAFT = (
    "Größe 5 μm 📈 aside. Quillmere sold 27,300 electric bicycles in 2025.\n\n"
    "Größe 📈. Thank you for your hard work. If you have any questions, please do not \n"
)

WRITER = """
local writer
local function resume()
  local going, failure = coroutine.resume(writer)
  if not going then
    io.stderr:write(failure)
    vim.cmd("cquit")
  end
end
local function await(condition)
  repeat
    vim.defer_fn(resume, 50)
    coroutine.yield()
  until condition()
end
local function ghost_text()
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })) do
    if mark[4].virt_text and mark[4].virt_text_pos == "inline" then
      return mark[4].virt_text[1][1]
    end
  end
  return ""
end

writer = coroutine.create(function()
  await(function() return #vim.diagnostic.get(0, { severity = { min = vim.diagnostic.severity.WARN } }) > 0 end)
  vim.api.nvim_input("GAhesi")
  await(function() return ghost_text():find("^tate") end)
  vim.api.nvim_input("<Tab>")
  await(function() return vim.api.nvim_get_current_line():find("hesitate") end)
  vim.api.nvim_input("<Esc>gg0f,")
  await(function() return vim.fn.line(".") == 1 end)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
  await(function() return vim.api.nvim_get_current_line():find("23,700") end)
  vim.cmd("wq")
end)
vim.schedule(resume)
"""


def test_ghost_text_and_a_quick_fix(server, sources, tmp_path):
    manual = (ROOT / "docs/clients/other-editors.md").read_text("utf-8")
    (tmp_path / "init.lua").write_text(re.search(r"```lua\n(.*?)```", manual, re.DOTALL)[1] + WRITER, "utf-8")
    draft = tmp_path / "draft.md"
    draft.write_text(DRAFT, "utf-8")
    folders = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "DATA", "STATE")}
    subprocess.run(
        [tool("nvim"), "--headless", "-n", "-u", tmp_path / "init.lua", draft],
        env={**environment_with(TRUENIB, environment(server.home)), **folders},
        stdin=subprocess.DEVNULL,
        check=True,
        timeout=120,
    )
    assert draft.read_text("utf-8").startswith(DRAFT.replace("27,300", "23,700").rstrip("\n") + "hesitate")
