import {setupFlags} from '../../source/commands/arguments/flags.js';
import {parseArguments} from '../../source/commands/arguments/parse-arguments.js';
import {readSetup} from '../../source/commands/arguments/read-setup.js';
import {InputError} from '../../source/base/input-error.js';
import {neutralMachine} from '../../source/disk/this-machine.js';
import {ResultSource, type Simulation} from '../../source/engine/index.js';
import type {Task} from '../../source/project/playbook.js';
import type {Host} from '../../source/project/project.js';
import {ownName} from '../../source/project/tasks/as-written.js';
import {toJson} from '../../source/template/convert.js';
import {Undefined} from '../../source/template/datum.js';
import type {Value} from '../../source/template/values.js';
import {openTimeline, simulationOf} from '../../source/timeline/timeline.js';
import type {Invocation} from './case.js';
import {probeResult, usualResult} from './generator/unknowns.js';

type Fields = Record<string | number, unknown>;

const isProbe = ({register = ''}: Task) => probeResult.test(register);
const injectedFailure = {failed: true, changed: false, rc: 1, msg: 'injected failure'};

/** The usual result, with the value that bears out the guesses wherever there were any. */
function fieldsOf(task: Task, host: Host, simulation: Simulation): Fields {
	const fields: Fields = structuredClone(usualResult);
	const guessed = simulation
		.guessesAbout(host)
		.filter(({leaf: {source}}) => source instanceof ResultSource && source.task === task)
		.sort((a, b) => a.leaf.path!.length - b.leaf.path!.length);
	for (const {leaf, knowledge} of guessed) {
		const [key, inner] = leaf.path as [string, string?];
		const value =
			knowledge.example instanceof Undefined ? undefined : toJson(knowledge.example as Value);
		if (key === 'json' && inner === undefined) {
			// The example of a dict says only which keys it has.
			fields.json = {...(value as Fields), ...usualResult.json};
		} else {
			(inner === undefined ? fields : (fields[key] as Fields))[inner ?? key] = value;
		}
	}

	return fields;
}

const ignore = async () => undefined;

async function simulationFor({files, args}: Invocation): Promise<Simulation | undefined> {
	const folder = '/project';
	try {
		const place = {machine: neutralMachine(folder), folder, files};
		const context = {...place, isInteractive: false, hasColour: false, print: ignore, warn: ignore};
		return simulationOf(openTimeline(await readSetup(parseArguments(args, setupFlags), context)));
	} catch (error) {
		if (error instanceof InputError) {
			return undefined;
		}

		throw error;
	}
}

/**
 * The invocation with a whole result for each generated probe on each host, such that every guess
 * of rollscope's is right. A probe's injected failure becomes part of its result. If the guesses
 * make one possible world, both invocations give the same run, in rollscope and in Ansible.
 */
export async function withRealValues(invocation: Invocation): Promise<Invocation> {
	const hasProbes = Object.values(invocation.files).some(text => probeResult.test(text));
	const simulation = hasProbes ? await simulationFor(invocation) : undefined;
	if (!simulation) {
		return invocation;
	}

	simulation.finish();
	const steps = simulation.steps.filter(({task, kind}) => kind === 'task' && isProbe(task));
	const results = steps.flatMap(({task, hosts, outcomes}) =>
		hosts.flatMap((host, index) => {
			const failure = outcomes[index]!.fault?.kind === 'fail' ? injectedFailure : {};
			const fields = {...fieldsOf(task, host, simulation), ...failure};
			return ['--result', `${host.name}@${ownName(task)}=${JSON.stringify(fields)}`];
		}),
	);
	const failsProbe = (flag?: string, value = '') =>
		flag === '--fail' && steps.some(({task}) => value.endsWith(`@${ownName(task)}`));
	const others = invocation.args.filter(
		(word, index, all) => !failsProbe(word, all[index + 1]) && !failsProbe(all[index - 1], word),
	);
	return {...invocation, args: [...others, ...results]};
}
