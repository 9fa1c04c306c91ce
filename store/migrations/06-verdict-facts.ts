import { SqlMigration } from "../sql-migration";

/**
 * Version 1 gave some verdicts outside `decide`, and kept only their rule. This adds the facts behind them to
 * each call's stored rules, so that replay needs no special case. It joins text, as `jsonb` refuses a NUL.
 */
export class VerdictFacts1798000000006 extends SqlMigration {
  protected readonly script = `
    UPDATE calls SET rules = (left(rtrim(rules::text), -1) || ',' || substr(json_strip_nulls(json_build_object(
        'interrupted', nullif(rule = 'interrupted', false),
        'byPerson', nullif(kind = 'push' AND turn_id IS NULL, false),
        'relaysQuestions', nullif(kind = 'question', false),
        'inputFault', CASE WHEN rule = 'outside_own_work' OR (kind = 'question' AND rule = 'invalid_input')
          THEN json_build_object('rule', rule, 'reason', reason) END,
        'classification', CASE WHEN rule IN ('classifier', 'classifier_unavailable')
          THEN json_build_object('verdict', verdict, 'rule', rule, 'reason', reason) END
      ))::text, 2))::json
    WHERE kind = 'question' OR (kind = 'push' AND turn_id IS NULL)
      OR rule IN ('interrupted', 'outside_own_work', 'classifier', 'classifier_unavailable');
  `;
}
