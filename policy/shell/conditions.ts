import type { TestExpression } from "unbash";
import { FILE_COMPARISON, FILE_TEST } from "../programs/builtins";
import { expandText, type WordContext } from "./words";

const ARITHMETIC_COMPARISON = /^-(eq|ne|lt|le|gt|ge)$/;

/** Judges the inside of `[[ … ]]`. */
export function judgeCondition(expression: TestExpression, context: WordContext): void {
  const { inspector } = context;
  switch (expression.type) {
    case "TestUnary": {
      const operand = expandText(expression.operand, context);
      if (FILE_TEST.test(expression.operator)) inspector.read(operand);
      // zsh evaluates the operand of `-t` as arithmetic.
      else if (!/^-([nz] |t \d$)/.test(`${expression.operator} ${operand}`))
        inspector.note("unknown_syntax", expression.operator);
      return;
    }
    case "TestBinary":
      for (const word of [expression.left, expression.right]) {
        const operand = expandText(word, context);
        if (FILE_COMPARISON.test(expression.operator)) inspector.read(operand);
        // Bash evaluates such an operand as arithmetic, which runs a command in `a[$(…)]` even if it was quoted.
        if (ARITHMETIC_COMPARISON.test(expression.operator) && !/^-?\d+$/.test(operand)) {
          inspector.note("unknown_word", word.text);
        }
      }
      return;
    case "TestLogical":
      return expression.operands.forEach((operand) => judgeCondition(operand, context));
    case "TestNot":
      return judgeCondition(expression.operand, context);
    case "TestGroup":
      return judgeCondition(expression.expression, context);
    default:
      return inspector.note("unknown_syntax", "[[");
  }
}
