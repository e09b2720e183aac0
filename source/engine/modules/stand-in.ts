import type {Host} from '../../project/project.js';
import {fromJson, isDict} from '../../template/convert.js';
import {Unknown, type Dict, type Value, type Variables} from '../../template/values.js';
import {dateTimeFacts} from '../variables/fact-profiles.js';
import {factName, gatheredMark} from '../variables/facts.js';
import {gatheredFacts} from '../variables/gathered-facts.js';
import {clockVariable} from '../variables/scope.js';
import {effectsOf} from '../task/pair-effects.js';
import type {Attempt, Evaluation} from '../task/execution.js';
import {inheritedFlag, inheritedValue, toNumber} from '../task/keywords.js';
import {presumedSuccess} from '../task/result.js';
import {unknownFields} from './unknown-fields.js';
import {unknownExitCode} from './exit-codes.js';
import {traitsOf} from './traits.js';
import {jobStatus} from './time-limits.js';
import {factsByOwnName, setsFacts, unknownFactsOf} from './module-facts.js';
import {withGivenFields} from './given-result.js';
import {checkModeReport} from './check-mode.js';

const gathersFacts = new Set(['gather_facts', 'setup']);
const success = [['rc', 0]] as const;

/** What a module reports when its connection fails. */
export function unreachable(evaluation: Evaluation, target: Host): Attempt | undefined {
	const {task, world} = evaluation;
	if (
		!world.down.has(target) ||
		task.module === 'pause' ||
		inheritedValue('connection', evaluation) === 'local'
	) {
		return undefined;
	}

	return task.module === 'wait_for_connection'
		? {
				status: 'failed',
				failure: {cause: 'timeout'},
				message: `timed out waiting for ${target.name}`,
			}
		: {status: 'unreachable', message: `Failed to connect to ${target.name}`};
}

function factsFrom(
	module: string,
	returned: Value | undefined,
	{world: {program}, scope, host}: Evaluation,
	delegate?: Host,
): Variables {
	const now = () => fromJson(dateTimeFacts(scope.get(clockVariable) as number));
	return new Map([
		...(gathersFacts.has(module)
			? [...gatheredFacts(scope, delegate ?? host), ['date_time', now()] as const]
			: []),
		...program.answers
			.facts(scope, delegate)
			.map(([name, value]) => [name, fromJson(value)] as const),
		...(module === 'gather_facts' ? [[gatheredMark, true] as const] : []),
		...(isDict(returned)
			? [...returned].map(([name, value]) => [factName(name as string), value] as const)
			: []),
	]);
}

function pauseSeconds(args: Dict, evaluation: Evaluation): number | undefined {
	const amount = (name: string) => toNumber(name, args.get(name) ?? undefined, evaluation);
	return (amount('seconds') ?? (amount('minutes') ?? 0) * 60) || undefined;
}

/** Stands in for any module that would act on a host: it succeeds, unless its result is given. */
export function standIn(
	args: Dict,
	evaluation: Evaluation,
	item: Value | undefined,
	delegate: Host | undefined,
): Attempt {
	const {
		task,
		scope,
		world: {program},
	} = evaluation;
	const traits = traitsOf(task.module);
	const module = traits.name;
	const isCheck = inheritedFlag('check_mode', evaluation) ?? program.options.check;
	if (isCheck && !traits.supportsCheckMode) {
		return checkModeReport(traits, args);
	}

	if (task.standsInFor) {
		const unknown = new Unknown('lookup', task.standsInFor);
		const assumption = {
			kind: 'stand-in',
			at: task.at,
			expression: task.standsInFor,
			unknown,
			assumed: 'one step',
		} as const;
		evaluation.assumptions.settle(assumption, scope);
	}

	const given = program.answers.resultOf(task, scope);
	const job = module === 'async_status' && !given ? jobStatus(args, evaluation) : undefined;
	if (job) {
		return job;
	}

	const returned = given?.get('ansible_facts');
	const attempt: Attempt = {
		status: 'ok',
		isChanged: !traits.isReadOnly,
		fields: unknownExitCode(task) ? [] : traits.isCommand ? success : [presumedSuccess],
		rest: unknownFields(args, evaluation),
		seconds: module === 'pause' ? pauseSeconds(args, evaluation) : undefined,
		effects: isCheck ? undefined : effectsOf(args, evaluation, item, delegate),
		writes:
			setsFacts(module) || isDict(returned)
				? [
						{
							kind: 'facts',
							variables: factsFrom(module, returned, evaluation, delegate),
							byOwnName: factsByOwnName(module, returned, evaluation),
							rest: unknownFactsOf(evaluation),
						},
					]
				: undefined,
	};
	return given ? withGivenFields(attempt, given, args, evaluation) : attempt;
}
