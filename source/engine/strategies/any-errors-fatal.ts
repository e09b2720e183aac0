import type {BatchState} from '../batch/batch-state.js';
import {reportDiversion} from '../batch/failure.js';
import {nextHandlerIndex} from '../batch/runner.js';
import type {StepDecisions} from '../batch/step-decisions.js';
import type {Decision, Outcome} from '../steps.js';
import {isTruthyAsWritten, settingOf} from '../task/keywords.js';
import {
	allButFailed,
	failAndCount,
	failedHosts,
	healthyAmong,
	hostsThat,
	type FinishedTask,
} from './stop-rules.js';

type FatalKeyword = Pick<Extract<Decision, {rule: 'fatal'}>, 'keyword' | 'at'>;

const isTrouble = ({status}: Outcome) => status === 'failed' || status === 'unreachable';

/** The keyword that makes a task fatal, if any does. */
function fatalKeywordOf(
	{slot: {task}, ranOnce}: FinishedTask,
	{play: {run}}: BatchState,
): FatalKeyword | undefined {
	if (isTruthyAsWritten(settingOf('ignore_errors', task, run)?.value)) {
		return undefined;
	}

	const setting = settingOf('any_errors_fatal', task, run);
	if (setting ? isTruthyAsWritten(setting.value) : run.anyErrorsFatal) {
		return {keyword: 'any_errors_fatal', at: setting?.at};
	}

	return ranOnce
		? {keyword: 'run_once', at: settingOf('run_once', task, run)?.at ?? task.at}
		: undefined;
}

/** The hosts whose next task is not one of a rescue or an always. */
const outsideRecovery = ({present}: FinishedTask) =>
	present.filter(runner => nextHandlerIndex(runner) >= 0 || !runner.cursor.next.isInRecovery);

/**
 * any_errors_fatal, which run_once implies. An unreachable host sets it off too, even an ignored
 * one.
 */
export function applyFatal(
	finished: FinishedTask,
	batch: BatchState,
	decisions: StepDecisions,
): void {
	const isOld = batch.release.has('fatalSparesRecovery');
	const cause = fatalKeywordOf(finished, batch);
	// An old release may find a failed host among those that did not run the task.
	if (!cause || !(isOld || finished.outcomes.some(outcome => isTrouble(outcome)))) {
		return;
	}

	const culprits = [...failedHosts(finished, batch), ...hostsThat(finished, 'unreachable')];
	const spared = culprits.length === 0 ? hostsThat(finished, 'failed') : [];
	if (spared.length > 0) {
		batch.hasSpared ||= cause.keyword === 'any_errors_fatal';
		decisions.decide({
			rule: 'fatal-spared',
			hosts: spared,
			version: batch.release.version,
			...cause,
		});
	}

	if (culprits.length === 0 || batch.world.isolate(culprits)) {
		return;
	}

	const struck = isOld ? outsideRecovery(finished) : allButFailed(finished, batch);
	const healthy = healthyAmong(struck, finished, batch);
	batch.fatal = decisions.decide({
		rule: 'fatal',
		hosts: healthy.map(({host}) => host),
		culprits,
		...cause,
	});
	if (isOld) {
		// They are counted but not sent down their failure path, so they go on unless the batch ends.
		for (const {host} of struck) {
			batch.counted.add(host);
			batch.brokenBy ??= batch.fatal;
		}

		return;
	}

	failAndCount(struck, batch);
	for (const runner of healthy) {
		reportDiversion(runner, batch, decisions);
	}
}
