"""Expressions as TeX and as text, with their terms in the order they were written."""

import re
from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter


class _InOrder:
    """Sums and products of matrices, which SymPy's own printers would rearrange."""

    _print: Any
    times: str
    brackets: str

    def _grouped(self, part: Any, *kinds: type) -> str:
        text = self._print(part)
        return self.brackets % text if isinstance(part, kinds) or text[0] == "-" else text

    def _print_MatAdd(self, total: Any) -> str:
        terms = (self._print(term) for term in total.args)
        signed = (f"- {t[1:].lstrip()}" if t[0] == "-" else f"+ {t}" for t in terms)
        return " ".join(signed).removeprefix("+ ")

    def _print_MatMul(self, product: Any) -> str:
        first, *rest = product.args
        minus = first.is_Number and first < 0
        factors = [-first, *rest] if minus else product.args
        shown = [self._grouped(f, sympy.Add) for f in factors if f != 1]
        return "-" * bool(minus) + self.times.join(shown)

    def _base(self, matrix: Any) -> str:
        return self._grouped(matrix, sympy.Add, sympy.Mul, sympy.MatPow, sympy.Transpose)


class TeX(_InOrder, LatexPrinter):
    """The book's notation: bold matrices, and exp(...) on the line, where it is legible."""

    times, brackets = " ", r"\left(%s\right)"

    def _print_ExpBase(self, expr: Any, exp: str | None = None) -> str:
        return self._do_exponent(rf"\exp\left({self._print(expr.args[0])}\right)", exp)

    def _print_MatrixSymbol(self, matrix: Any) -> str:
        def bold(letter: re.Match[str]) -> str:
            return rf"\{'boldsymbol' if letter[1] else 'mathbf'}{{{letter[0]}}}"

        return re.sub(r"^(\\)?[A-Za-z]+", bold, self._print(sympy.Symbol(matrix.name)))

    def _print_Identity(self, _: Any) -> str:
        return r"\mathbf{I}"

    def _print_ZeroMatrix(self, _: Any) -> str:
        return r"\mathbf{0}"

    def _print_Transpose(self, part: Any) -> str:
        return rf"{self._base(part.arg)}^\top"

    def _print_MatPow(self, part: Any) -> str:
        return f"{self._base(part.base)}^{{{self._print(part.exp)}}}"

    _print_Inverse = _print_MatPow

    def _print_DiagMatrix(self, part: Any) -> str:
        return rf"\operatorname{{diag}}\left({self._print(part.args[0])}\right)"

    _print_DiagonalMatrix = _print_DiagMatrix

    def _print_Mean(self, part: Any) -> str:
        return rf"\mathbb{{E}}[{self._print(part.args[0])}]"

    _print_MatrixMean = _print_Mean


class _Text(_InOrder, StrPrinter):
    """Text that a derivation reads back."""

    times, brackets = "*", "(%s)"

    def _print_Identity(self, part: Any) -> str:
        return f"Identity({part.rows})"

    def _print_ZeroMatrix(self, part: Any) -> str:
        return f"ZeroMatrix({part.rows}, {part.cols})"

    def _print_MatrixBase(self, matrix: Any) -> str:
        return f"Matrix({self._print(matrix.tolist())})"

    def _print_Float(self, number: Any) -> str:
        exactly = sympy.Float(float(number)) == number
        return repr(float(number)) if exactly else str(number)

    def _print_Mean(self, part: Any) -> str:
        return f"E({self._print(part.args[0])})"

    _print_MatrixMean = _print_Mean


def tex(expression: Any) -> str:
    """An expression in TeX, with its terms in the order they were written."""
    return TeX({"order": "none"}).doprint(expression)


def plain(expression: Any) -> str:
    """An expression for a terminal."""
    text = _Text({"order": "none"}).doprint(expression).replace("**", "^")
    return re.sub(r"(- ?)1\*", r"\1", text)  # which a minus leaves, if not evaluated
