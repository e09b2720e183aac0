import {exitCodes, InputError, type Notice} from '../../base/input-error.js';
import {LimitError} from '../../base/limits.js';
import type {Dict} from '../../template/values.js';
import {cached} from '../../base/cached.js';
import {combineVariables} from '../combine.js';
import {varsOf, within, type LoadContext, type Loader} from './context.js';
import {checkKeywords} from './keywords.js';
import {loadTaskFile} from './load-blocks.js';
import {loadCalledRole} from './load-role.js';
import {sourceText} from './nodes.js';
import type {Included, Task} from '../playbook.js';

type Answer = Included | {readonly missing: Notice};

/** Loads dynamic includes as the run reaches them. */
export class Includes {
	private readonly answers = new Map<Task, Map<string, Answer>>();

	constructor(private readonly loader: Loader) {}

	load(task: Task, args: Dict): Answer {
		const question = JSON.stringify([...args].map(pair => pair.map(part => sourceText(part))));
		return cached(
			cached(this.answers, task, () => new Map<string, Answer>()),
			question,
			() => {
				try {
					return this.read(task, args);
				} catch (error) {
					// Only what Ansible counts as a parse error ends the run, and a limit.
					if (
						error instanceof InputError &&
						error.exitCode === exitCodes.error &&
						!(error instanceof LimitError)
					) {
						return {missing: error};
					}

					throw error;
				}
			},
		);
	}

	/** Of the include's own keywords, only its variables reach what it brings in. */
	private read(task: Task, args: Dict): Included {
		const {context: outer, node, apply} = this.loader.origins.get(task)!;
		let context: LoadContext = {
			...outer,
			imported: {roles: [], handlers: []},
			vars: combineVariables([outer.vars, varsOf(node)]),
			includeParameters: task.includeParameters,
			includedBy: task,
			collections: within(outer, node).collections,
		};
		if (apply?.entries) {
			checkKeywords(apply, 'block');
			context = within(context, apply);
		}

		const blocks =
			task.module === 'include_role'
				? [loadCalledRole(task, args, context)]
				: loadTaskFile(task, args, context);
		return {blocks, ...context.imported};
	}
}
