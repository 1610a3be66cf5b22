"""A Numba compiler for functions that only kernels call.

Numba optimises every function together with all that it calls, and makes machine code of it, so a
step five calls deep is compiled six times. This compiler leaves both jobs to the kernel.
"""

from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

# It overrides private methods. An untested release gets Numba's own compiler, which is only slower.
_TESTED = (0, 61) <= numba.version_info.short <= (0, 68)


class _Unoptimised(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        self._for_callers = self._final_module.clone()
        for own, lent in zip(
            self._final_module.functions, self._for_callers.functions, strict=True
        ):
            if not own.is_declaration:
                if own.linkage.name == "external":
                    lent.linkage = "linkonce_odr"  # several callers may bring it along
                own.linkage = "available_externally"  # which gets no machine code

    def _get_module_for_linking(self) -> Any:
        self._ensure_finalized()
        return self._for_callers


class _CalleeCompiler(Compiler):
    def define_pipelines(self) -> Any:
        codegen, name = self.state.targetctx.codegen(), self.state.func_id.func_qualname
        self.state.library = _Unoptimised(codegen, name)
        return super().define_pipelines()


CalleeCompiler = _CalleeCompiler if _TESTED else Compiler
