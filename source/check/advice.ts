import type {FindingKind, Harm} from './sweep/harms.js';
import type {Reason} from './sweep/injuries.js';

/** A finding in a line, its usual fix, and what that fix costs. test/check/fixes.test.js runs each fix and each catch. */
export type Advice = {readonly title: string; readonly fix: string; readonly catch: string};

type Remedy = Omit<Advice, 'title'>;

export const kindMeanings: Readonly<Record<FindingKind, string>> = {
	stranded: 'A healthy host is left out of service.',
	'left-out': 'A host that is itself fine is left out of service because its delegate failed.',
	runaway: 'A stop policy is set, the fault should trip it, and the rollout goes on.',
	'failed-serving': 'A failed host is back in rotation, or still in it, half changed.',
	'guard-off': 'Alerts or a cluster flag are left off.',
	capacity: 'Fewer hosts serve than --min-serving allows.',
	'silent-stop': 'Ansible exits with 0 although some hosts are untouched.',
	'lost-handler': 'A handler is notified and never runs.',
};

const inAlways = 'Put the steps from the drain on in a block, and the return step in its always.';

const returnInAlways: Remedy = {
	fix: inAlways,
	catch:
		'always returns the failed host too, and its batch-mates half updated. With serial: 1 there are no batch-mates to strand.',
};

const returnFirst: Remedy = {
	fix: 'Move the verb ahead of the drain, or run the return step just before it.',
	catch:
		'An always is no help, since the verb skips it. A host that is returned early serves with part of its update.',
};

const drainInBatch: Remedy = {
	fix: 'Drain and return each host within one batch of one play.',
	catch: 'A stop policy then strands the batch-mates of a failed host.',
};

const countLosses: Remedy = {
	fix: 'Start the play with assert: {that: ansible_play_hosts == ansible_play_hosts_all}, so that the next batch stops the run.',
	catch:
		'That stops at the first lost host whatever the budget, and marks the next batch failed. Nothing checks the last batch.',
};

const failAloud: Remedy = {
	fix: 'Where the rollout is given up, end with a fail task, so that the exit code shows it.',
	catch:
		'fail stops only its own host. To stop the rest it needs any_errors_fatal, which can strand batch-mates.',
};

const liftInAlways = 'always does not run on a host that is unreachable, or after Ctrl+C.';

const remedies: Readonly<Record<Reason, readonly [title: string, Remedy]>> = {
	any_errors_fatal: ['any_errors_fatal stops the batch while it is drained', returnInAlways],
	run_once: [
		'a failed run_once task stops the batch while it is drained',
		{
			fix: 'Move the task ahead of the drain, or into a play of its own. An always is no help: only the host that ran the task gets there.',
			catch: 'The task then runs while the hosts still serve the old release.',
		},
	],
	max_fail_percentage: [
		'max_fail_percentage stops the batch while it is drained',
		{
			fix: inAlways,
			catch:
				'always returns the failed host too, and hides its failure from the budget. To avoid both, use a rescue that sets a fact, return the hosts without it, and fail on it last.',
		},
	],
	end_host: ['end_host skips the return step', returnFirst],
	end_batch: ['end_batch skips the return step', returnFirst],
	end_play: ['end_play skips the return step', returnFirst],
	end_role: ['end_role skips the return step', returnFirst],
	diverted: [
		'a failure jumps over the return step',
		{
			fix: 'Move the return step out of the block: after it if there is a rescue, or else into its always.',
			catch: 'The host that failed is returned too, so have a rescue roll it back first.',
		},
	],
	signal: [
		'Ctrl+C leaves the batch drained',
		{
			fix: 'No keyword helps, since Ansible runs nothing after a signal. Tag the return step, and run it alone with --tags and --limit.',
			catch: 'That returns hosts whose update was cut off, so check them first.',
		},
	],
	error: [
		'Ansible dies of an error while hosts are drained',
		{
			fix: 'Mend the error. Import files rather than include them, so that such errors show before any host is drained.',
			catch: 'An import cannot loop, and its name cannot depend on a host.',
		},
	],
	'batch-lost': ['the playbook stops before the play that returns hosts', drainInBatch],
	'cut-short': ['the run ends for a host before its return step', drainInBatch],
	'no-return': [
		'no return step follows the drain',
		{
			fix: 'Add the return step, with the same tags as the drain. If there is one, name it with --return.',
			catch: 'It runs only on hosts that get that far, so a stop policy can still strand others.',
		},
	],
	'return-skipped': [
		'the return step is skipped',
		{
			fix: 'Give the return step the same condition as the drain, or fail the hosts that it skips.',
			catch:
				'With the same condition, a host whose failure was rescued or ignored is returned too.',
		},
	],
	'return-failed': [
		'a failure of the return step is let pass',
		{
			fix: 'Take ignore_errors, ignore_unreachable, failed_when or the rescue off the return step, so that the recap shows it.',
			catch: 'The host is still out of service, and its failure now counts towards a stop.',
		},
	],
	'return-differs': [
		'the return step does not undo the drain',
		{
			fix: 'Have it name the same pool or service as the drain. If the first step is no drain at all, say so with --not-pair.',
			catch: 'A step that is marked so can never show a host as stranded.',
		},
	],
	'return-is-handler': [
		'the return step is a handler that never runs',
		{
			fix: 'Make the return step a task, in the always of a block that starts at the drain.',
			catch: returnInAlways.catch,
		},
	],
	delegate: [
		'a delegate fails before it can return the host',
		{
			fix: 'Let the delegated steps after the drain fall back on a second delegate (ignore_errors, ignore_unreachable, register, when), or call the API from localhost.',
			catch:
				'ignore_unreachable with no fallback is worse: the host is stranded and Ansible exits with 0.',
		},
	],
	'fatal-unreachable': [
		'any_errors_fatal does not stop the rollout for an unreachable host',
		countLosses,
	],
	'fatal-always': ['a failure slips past any_errors_fatal', countLosses],
	'budget-unreachable': ['max_fail_percentage does not count unreachable hosts', countLosses],
	'budget-always': [
		'an always or a forced handler hides a failure from max_fail_percentage',
		{
			fix: "Swap the always for a rescue that sets a fact, return the hosts without it, and fail on it in the play's last task.",
			catch:
				'Under force_handlers a notified handler hides even that failure: use meta: flush_handlers in its place.',
		},
	],
	strategy: [
		'the strategy ignores the stop policy',
		{
			fix: 'Use strategy: linear, with serial.',
			catch: 'The policy then stops a batch in the middle, which can strand it.',
		},
	],
	returned: [
		'the return step puts a failed host back',
		{
			fix: 'Set a fact in the last task of the block, and return only the hosts that have it.',
			catch:
				'Under any_errors_fatal the healthy batch-mates do not get the fact either, and are stranded.',
		},
	],
	'after-return': [
		'a step can still fail after the host is back',
		{
			fix: 'Move the changes and checks ahead of the return step.',
			catch:
				'A failure there now keeps the host out, and under a stop policy strands its batch-mates.',
		},
	],
	'after-start': [
		'a host that fails once its service is started stays up',
		{
			fix: 'Put the steps after the start in a block whose rescue stops the service and then fails, or keep the host out of the pool until they pass.',
			catch: 'Without the fail, the service stays stopped and Ansible exits with 0.',
		},
	],
	'before-drain': [
		'hosts are changed before they are drained',
		{
			fix: 'Move the drain ahead of the first change. Mark steps that only read with changed_when: false.',
			catch: 'Hosts are out for longer, and under a stop policy more steps can strand a batch.',
		},
	],
	'not-drained': [
		'hosts are changed while they serve',
		{
			fix: 'Drain each host before its first change, and return it after a health check. If the play does that, name the steps with --drain and --return.',
			catch: 'A failed host then stays out, and a stop policy strands its batch-mates.',
		},
	],
	'host-guard': [
		'left off after a failure',
		{
			fix: 'Give the silence an expiry, or lift it in the always of a block around the update.',
			catch: `${liftInAlways} Only an expiry covers those.`,
		},
	],
	'fleet-guard': [
		'not restored after a failure',
		{
			fix: 'Restore it in the always of a block around the update, in the same play.',
			catch: `It is then switched once a batch. ${liftInAlways}`,
		},
	],
	'too-few': [
		'too few hosts serve',
		{
			fix: 'Lower serial, and stop at the first failure with max_fail_percentage: 0, so that lost hosts do not add up.',
			catch:
				'The budget does not count unreachable hosts, and a stop strands the rest of its batch.',
		},
	],
	untouched: ['no task reaches some hosts', failAloud],
	unforced: [
		'a failure comes between a change and its handler',
		{
			fix: 'Set force_handlers: true on the play, or put meta: flush_handlers right after the change.',
			catch:
				'force_handlers also restarts a host whose update failed, and does nothing for one that is marked unreachable.',
		},
	],
	forced: [
		'force_handlers does not save the handler',
		{
			fix: 'Put meta: flush_handlers right after the change.',
			catch: 'The handler runs before the later changes, and again if they notify it.',
		},
	],
};

const pastAlways: Remedy = {
	fix: 'The always cannot cover its own failure or an unreachable host. Give the step retries, and repeat it outside Ansible after a run that fails.',
	catch: 'That also happens while a host is still down, which is what it was switched off for.',
};

/** `isInAlways` says that the step which restores a guard is in an always already. */
export function adviceFor(
	{kind, reason, guard}: Pick<Harm, 'kind' | 'reason' | 'guard'>,
	isInAlways = false,
): Advice {
	const [title, remedy] = remedies[reason];
	if (kind === 'silent-stop' && reason !== 'untouched') {
		return {title: `${reason} ends the rollout with exit code 0`, ...failAloud};
	}

	return {
		title: guard ? `${guard} ${title}` : title,
		...(guard && isInAlways ? pastAlways : remedy),
	};
}
