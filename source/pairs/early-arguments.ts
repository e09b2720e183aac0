import {cached} from '../base/cached.js';
import {InputError} from '../base/input-error.js';
import {LimitError} from '../base/limits.js';
import {previewScopes, type RunOptions} from '../engine/index.js';
import type {Play, Task} from '../project/playbook.js';
import type {Project} from '../project/project.js';
import {variablesSetBy, writtenArgument} from '../project/tasks/as-written.js';
import {isDict, isList} from '../template/convert.js';
import {hasTemplates, renderOptional} from '../template/render.js';
import {Template, TemplateError, Unknown, type Scope, type Value} from '../template/values.js';
import {searchableText, type ReadArgument} from './matching/task-call.js';

const mostItems = 100;
const unknown = new Unknown('result', 'a value that the run sets');

/** What tells one host from another stays open, since one reading stands for all hosts. */
const hostNames = ['inventory_hostname', 'inventory_hostname_short', 'group_names'];

export const itemNameOf = ({loop}: Task): string =>
	searchableText(loop?.control.get('loop_var') ?? 'item');

/**
 * Renders tasks' arguments before the run, as the first host of their play would see them. An
 * expression that needs the run stays as it was written.
 */
export class EarlyArguments {
	private readonly scopeOf: (play: Play, task: Task) => Scope;
	/** What the tasks so far have set. */
	private readonly facts = new Map<string, Value>(hostNames.map(name => [name, unknown]));
	private isExhausted = false;

	constructor(
		private readonly project: Project,
		options: RunOptions,
	) {
		this.scopeOf = previewScopes(project, options);
	}

	/** Notes the variables that a task sets, for the tasks after it. */
	pass(task: Task): void {
		for (const name of variablesSetBy(task)) {
			const value = name === task.register ? undefined : writtenArgument(task, name);
			if (!this.project.extraVars.has(name)) {
				this.facts.set(name, value === undefined || hasTemplates(value) ? unknown : value);
			}
		}
	}

	/** The task's arguments, once for each item of its loop. */
	of(task: Task, play: Play): ReadArgument[] {
		const {args, loop} = task;
		if (isDict(args) && !hasTemplates(args)) {
			return [name => args.get(name)];
		}

		const listed = loop && this.render(loop.items.value, this.scopeWith(task, play));
		const isPlainLoop = [undefined, 'items', 'list'].includes(loop?.lookup);
		const items = isPlainLoop && listed && isList(listed) ? listed.slice(0, mostItems) : [];
		return (items.length > 0 ? items : [unknown]).map(item => {
			const scope = this.scopeWith(task, play, loop && item);
			const layers = (isList(args) ? args : [args])
				.map(layer => (layer instanceof Template ? this.render(layer, scope) : layer))
				.filter(layer => layer !== undefined && isDict(layer));
			const rendered = new Map<string, Value | undefined>();
			return name =>
				cached(rendered, name, () =>
					this.render(layers.findLast(layer => layer.has(name))?.get(name), scope),
				);
		});
	}

	private scopeWith(task: Task, play: Play, item?: Value): () => Scope {
		const itemName = itemNameOf(task);
		let scope: Scope | undefined;
		return () => {
			if (!scope) {
				const outer = this.scopeOf(play, task);
				const own = (name: string) => (name === itemName ? item : this.facts.get(name));
				const get = (name: string) => own(name) ?? outer.get(name);
				scope = Object.assign(Object.create(outer) as Scope, {get});
			}

			return scope;
		};
	}

	private render(value: Value | undefined, scope: () => Scope): Value | undefined {
		if (value === undefined || !hasTemplates(value)) {
			return value;
		}

		if (isDict(value)) {
			return new Map([...value].map(([key, entry]) => [key, this.render(entry, scope) ?? null]));
		}

		if (isList(value)) {
			return value.map(entry => this.render(entry, scope) ?? null);
		}

		const whole = this.attempt(value, scope);
		if (!(whole instanceof Unknown)) {
			return whole;
		}

		return searchableText(value).replaceAll(/{{.{0,400}?}}/gs, expression => {
			const part = this.attempt(new Template(expression), scope);
			return part instanceof Unknown ? expression : searchableText(part);
		});
	}

	/** A template that fails is the run's to report, if it gets that far. */
	private attempt(value: Value, scope: () => Scope): Value | undefined {
		try {
			return this.isExhausted ? unknown : renderOptional(value, scope());
		} catch (error) {
			this.isExhausted = error instanceof LimitError;
			if (error instanceof TemplateError || error instanceof InputError) {
				return unknown;
			}

			throw error;
		}
	}
}
