import {cached} from '../../base/cached.js';
import type {Step} from '../../engine/index.js';
import {isInclude, taskName} from '../../project/tasks/as-written.js';
import {secretsOf} from '../../secrets/secrets.js';
import {Template} from '../../template/values.js';
import type {Timeline} from '../../timeline/timeline.js';
import {unnamedTask} from '../log/run-builder.js';
import type {ReconciledRun} from '../reconcile-with-recap.js';
import type {Logged, Simulated} from './host-results.js';

const squeezed = (name: string) => name.replaceAll(/\s+/g, ' ').trim();

/** Whether the fixed parts of a templated name stand in the text, in order. */
function fitsTemplate(written: string, text: string): boolean {
	const parts = squeezed(written).split(/{[{%].*[%}]}/s);
	return text.startsWith(parts[0]!.trimEnd()) && text.endsWith(parts.at(-1)!.trimStart());
}

/** Tells which results of a log and of a simulation are of one task, and which need no partner. */
export class TaskMatcher {
	private readonly names = new Map<Step, Map<string, boolean>>();
	private readonly metaNames: ReadonlySet<string>;

	constructor(
		private readonly timeline: Timeline,
		private readonly run: ReconciledRun,
	) {
		const metas = timeline.project.allTasks().filter(({module}) => module === 'meta');
		const metaSteps = timeline.steps.filter(({kind}) => kind === 'meta');
		this.metaNames = new Set([
			...metas.map(task => taskName(task)),
			...metaSteps.map(({name}) => name),
		]);
	}

	isSameTask({step, outcome}: Simulated, {task: {name}, result}: Logged): boolean {
		// Under the free strategy, an include is reported under whichever banner came last.
		if (result.included && result.status === 'ok') {
			return isInclude(step.task.module) && (outcome.status !== 'skipped' || step.name === name);
		}

		return (
			step.name === name ||
			cached(
				cached(this.names, step, () => new Map<string, boolean>()),
				name,
				() => this.couldBeNamed(step, name),
			)
		);
	}

	/** Before 2.17, an include_role leaves no line. */
	mayBeUnlogged({step, outcome: {status}}: Simulated): boolean {
		const isOk = status === 'ok';
		return (
			(isOk && (this.run.hidesOk || isInclude(step.task.module))) ||
			(status === 'skipped' && this.run.hidesSkipped)
		);
	}

	/** A meta task whose condition is false is printed as skipped, but has no result. */
	mayBeUnsimulated({task, result}: Logged): boolean {
		return result.status === 'skipped'
			? this.metaNames.has(task.name)
			: result.included !== undefined;
	}

	/** A name may hold what only the real run knew, another host's name, a secret, or arguments. */
	private couldBeNamed(step: Step, logged: string): boolean {
		const [own, name] = [squeezed(step.name), squeezed(logged)];
		if (
			name === unnamedTask ||
			own === name ||
			own === secretsOf(this.timeline.project).mask(name)
		) {
			return true;
		}

		const isOpen = step.batch.play.strategy !== 'linear' || /{[{%]|<< error|\*{8}/.test(own);
		const isTemplated = step.task.name instanceof Template;
		return (
			(name.startsWith(own) && /^ \w+=/.test(name.slice(own.length))) ||
			(isTemplated &&
				(isOpen || step.kind === 'handler' || name.includes('{{')) &&
				fitsTemplate(taskName(step.task), name))
		);
	}
}
