import {cached} from '../../base/cached.js';
import {controllerActions, type Step} from '../../engine/index.js';
import {isInclude} from '../../project/tasks/as-written.js';
import type {Host} from '../../project/project.js';
import type {Trials} from './trials.js';

/** The hosts that a step may connect to. Some items of a loop may be delegated and others not. */
function connectedBy({task: {module, loop}, hosts, outcomes}: Step): Host[] {
	const delegates = [...new Set(outcomes)].flatMap(({delegates = []}) => delegates);
	const isOwn = (_host: Host, index: number) =>
		outcomes[index]!.status !== 'skipped' &&
		(outcomes[index]!.delegates === undefined || loop !== undefined);
	return controllerActions.has(module) || isInclude(module)
		? delegates
		: [...delegates, ...hosts.filter((host, index) => isOwn(host, index))];
}

/**
 * For each host of some trials, the trials whose fault comes to the same: these, later ones, or
 * none if the fault can do no harm.
 */
type Proxies = ReadonlyMap<Trials, ReadonlyArray<Trials | undefined>>;

/**
 * Ansible cannot tell that a host is down until a step connects to it. So it makes no difference
 * when between two such steps the host goes down, and the latest moment stands for them all.
 */
export function proxiesOfLostConnections(steps: readonly Step[], all: readonly Trials[]): Proxies {
	const actingAt = new Map<Step, Trials[]>();
	for (const trials of all.filter(
		({kind, step}) => kind === 'unreachable' && step.batch.play.strategy === 'linear',
	)) {
		cached(actingAt, trials.step, (): Trials[] => []).push(trials);
	}

	const proxies = new Map<Trials, Array<Trials | undefined>>();
	const latest: Array<Trials | 'wanted' | undefined> = [];
	for (const step of steps.toReversed()) {
		for (const {id} of connectedBy(step)) {
			latest[id] = 'wanted';
		}

		for (const trials of actingAt.get(step) ?? []) {
			proxies.set(
				trials,
				trials.hosts.map(({id}) => {
					const proxy = latest[id] === 'wanted' ? trials : latest[id];
					latest[id] = proxy;
					return proxy;
				}),
			);
		}
	}

	return proxies;
}
