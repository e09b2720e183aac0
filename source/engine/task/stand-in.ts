import {gatheredFacts} from '../variables/gathered-facts.js';
import {cached} from '../../base/cached.js';
import {bareModuleName, isCommandModule} from '../../project/playbook/module-names.js';
import type {Host} from '../../project/project.js';
import {fromJson, isDict, toBoolean, toText} from '../../template/convert.js';
import {Unknown, type Dict, type Value, type Variables} from '../../template/values.js';
import {dateTimeFacts} from '../variables/fact-profiles.js';
import {factName, gatheredMark} from '../variables/facts.js';
import {clockVariable} from '../variables/scope.js';
import {argument} from './arguments.js';
import {effectsOf} from './effects.js';
import type {Attempt, Evaluation} from './execution.js';
import {inheritedFlag, inheritedValue, toNumber} from './keywords.js';
import {presumedSuccess} from './result.js';

const readOnly =
	/^(find|gather_facts|getent|pause|ping|setup|slurp|stat|uri|wait_for|wait_for_connection|.*_info|.*_facts)$/;
const gathersFacts = new Set(['gather_facts', 'setup']);
const addsFacts = /^(getent|.*_facts)$/;
const withoutCheckMode = new Set(['uri', 'wait_for', 'wait_for_connection', 'tempfile']);
const success = [['rc', 0]] as const;

function traitsOf(fullName: string) {
	const module = bareModuleName(fullName);
	return {
		module,
		isReadOnly: readOnly.test(module),
		findsFacts: gathersFacts.has(module) || addsFacts.test(module),
	};
}

const traits = new Map<string, ReturnType<typeof traitsOf>>();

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

/** Ansible splits a module's output into lines by itself. */
const outputLines = (given: Dict) =>
	['stdout', 'stderr'].flatMap(name => {
		const text = given.get(name);
		return typeof text === 'string'
			? [[`${name}_lines`, text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/)] as const]
			: [];
	});

function withGivenFields(attempt: Attempt, given: Dict): Attempt {
	const isSet = (name: string) => toBoolean(given.get(name));
	const isFailed = isSet('failed') ?? toText(given.get('rc') ?? 0) !== '0';
	return {
		...attempt,
		status: isFailed ? 'failed' : isSet('skipped') ? 'skipped' : 'ok',
		failure: isFailed ? {cause: 'given'} : undefined,
		isChanged: isSet('changed') ?? attempt.isChanged,
		fields: [
			...attempt.fields!,
			...outputLines(given),
			...[...(given as Variables)].filter(([name]) => name !== 'changed' && name !== 'failed'),
		],
	};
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
	const {module, isReadOnly, findsFacts} = cached(traits, task.module, () => traitsOf(task.module));
	const isCheck = inheritedFlag('check_mode', evaluation) ?? program.options.check;
	if (
		isCheck &&
		(isCommandModule(module) || withoutCheckMode.has(module)) &&
		argument(args, 'creates', 'removes') === undefined
	) {
		return {
			status: 'skipped',
			message: 'It would have run, if not in check mode',
			isOpen: isCommandModule(module),
		};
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
	const returned = given?.get('ansible_facts');
	const attempt: Attempt = {
		status: 'ok',
		isChanged: !isReadOnly,
		fields: isCommandModule(module) ? success : [presumedSuccess],
		isOpen: true,
		seconds: module === 'pause' ? pauseSeconds(args, evaluation) : undefined,
		effects: isCheck ? undefined : effectsOf(args, evaluation, item, delegate),
		writes:
			findsFacts || isDict(returned)
				? [{kind: 'facts', variables: factsFrom(module, returned, evaluation, delegate)}]
				: undefined,
	};
	return given ? withGivenFields(attempt, given) : attempt;
}
