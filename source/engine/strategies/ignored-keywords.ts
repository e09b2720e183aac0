import type {StepDecisions} from '../batch/step-decisions.js';
import type {BatchState} from '../batch/batch-state.js';
import type {TaskRun} from '../batch/process-results.js';
import {isTruthyAsWritten, settingOf} from '../task/keywords.js';

/** Says which keywords would have acted on this task under the linear strategy. */
export function reportIgnoredKeywords(
	{slot: {task}, runners, executions, isShared}: TaskRun,
	{play: {run}}: BatchState,
	decisions: StepDecisions,
): void {
	const failed = runners.filter(
		(_runner, index) =>
			executions[index]!.outcome.status === 'failed' && !executions[index]!.outcome.handled,
	);
	const fatal = settingOf('any_errors_fatal', task, run);
	const ignored = [
		['run_once', isShared ? runners : [], settingOf('run_once', task, run)],
		[
			'any_errors_fatal',
			(fatal ? isTruthyAsWritten(fatal.value) : run.anyErrorsFatal) ? failed : [],
			fatal,
		],
		[
			'max_fail_percentage',
			run.maxFailPercentage === undefined ? [] : failed,
			run.keywords.max_fail_percentage,
		],
	] as const;
	for (const [keyword, affected, setting] of ignored.filter(
		([, affected]) => affected.length > 0,
	)) {
		decisions.decide({
			rule: 'keyword-ignored',
			hosts: affected.map(({host}) => host),
			keyword,
			strategy: run.strategy,
			at: setting?.at,
		});
	}
}
