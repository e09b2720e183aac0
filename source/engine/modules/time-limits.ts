import {identityKey} from '../../template/symbolic/constants.js';
import {leafTerm} from '../../template/symbolic/term.js';
import {Unknown, type Dict, type Value} from '../../template/values.js';
import type {Attempt, Evaluation} from '../task/execution.js';
import {inheritedValue, renderKeyword, toInteger} from '../task/keywords.js';
import {clockVariable} from '../variables/scope.js';

// What `timeout`, `async` and `poll` make of a module's report.

/** The id of a job in the background. It carries what the job will come to. */
class JobId extends Unknown {
	readonly slow: Evaluation['slow'];

	constructor(
		{task, slot, itemIndex, slow}: Evaluation,
		readonly report: Attempt,
		/** When it ends on the clock, if it is slow enough for that to matter. */
		readonly endsAt: number | undefined,
	) {
		const id = `${identityKey(slot)} ${itemIndex} job`;
		super('result', `${task.register ?? 'job'}.ansible_job_id`, leafTerm({id, isText: true}));
		this.slow = slow;
	}
}

function jobFields(id: Value, isFinished: boolean, {scope}: Evaluation): Array<[string, Value]> {
	const flag = (isOn: boolean) => (scope.release.has('oldTemplating') ? Number(isOn) : isOn);
	return [
		['ansible_job_id', id],
		['results_file', id],
		['started', flag(true)],
		['finished', flag(isFinished)],
	];
}

const finished = (report: Attempt, id: Value, evaluation: Evaluation): Attempt => ({
	...report,
	fields: [...jobFields(id, true, evaluation), ...(report.fields ?? [])],
});

const tooSlow = (seconds: number, message: string, {slow}: Evaluation): Attempt => ({
	status: 'failed',
	failure: {cause: 'timeout'},
	message,
	seconds,
	isTimed: true,
	fault: slow,
});

/** With `poll: 0` the task ends at once and reports a change, whatever becomes of the job. */
function launch(job: Attempt, seconds: number, evaluation: Evaluation): Attempt {
	const {task, scope} = evaluation;
	const endsAt = seconds > 1 ? (scope.get(clockVariable) as number) + seconds : undefined;
	const isLost = job.status === 'failed' && job.fault !== undefined;
	return {
		status: 'ok',
		isChanged: true,
		fields: jobFields(new JobId(evaluation, job, endsAt), false, evaluation),
		effects: job.status === 'ok' ? job.effects : undefined,
		isTimed: true,
		fault: job.fault,
		absorbed: isLost ? {by: 'poll', at: task.poll?.at ?? task.at} : undefined,
	};
}

/** The module's report once `timeout`, `async` and `poll` have had their say. */
export function withinTimeLimits(report: Attempt, evaluation: Evaluation): Attempt {
	const {task, slow} = evaluation;
	const seconds = slow?.seconds ?? report.seconds ?? 0;
	if (seconds === 0 && !task.async) {
		return report;
	}

	const setting = (name: 'async' | 'poll') =>
		toInteger(name, renderKeyword(name, task[name], evaluation), evaluation);
	const asyncLimit = setting('async') ?? 0;
	const isLate = asyncLimit > 0 && seconds > asyncLimit;
	const lateness = `async task did not complete within the requested time - ${asyncLimit}s`;
	const job = isLate ? tooSlow(asyncLimit, lateness, evaluation) : report;
	if (
		asyncLimit > 0 &&
		(setting('poll') ?? evaluation.world.program.project.config.pollInterval) === 0
	) {
		return launch(job, isLate ? asyncLimit : seconds, evaluation);
	}

	const timeout = toInteger('timeout', inheritedValue('timeout', evaluation), evaluation) ?? 0;
	if (timeout > 0 && (isLate ? asyncLimit : seconds) > timeout) {
		const timedOut = tooSlow(timeout, `Timed out after ${timeout} second(s).`, evaluation);
		return {...timedOut, fields: [['timedout', new Map([['period', timeout]])]], isFinal: true};
	}

	return asyncLimit > 0 && !isLate
		? finished(report, new JobId(evaluation, report, undefined), evaluation)
		: job;
}

/** What async_status reports of a job, if it is one that the simulation has started. */
export function jobStatus(args: Dict, evaluation: Evaluation): Attempt | undefined {
	const id = args.get('jid');
	if (!(id instanceof JobId)) {
		return undefined;
	}

	const running: Attempt = {status: 'ok', fields: jobFields(id, false, evaluation)};
	if (args.get('mode') === 'cleanup') {
		return running;
	}

	const report = {...id.report, effects: undefined, seconds: undefined, isTimed: undefined};
	const seconds = id.endsAt && id.endsAt - (evaluation.scope.get(clockVariable) as number);
	const wait = seconds && seconds > 0 ? {seconds, report: {...running, fault: id.slow}} : undefined;
	return {...finished(report, id, evaluation), wait};
}
