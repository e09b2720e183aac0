import {InputError} from '../../base/input-error.js';
import {path} from '../../base/platform.js';
import type {Disk} from '../../project/files/cached-files.js';
import {isUnder} from '../../project/files/project-folders.js';
import type {Setup} from '../../setup/setup.js';

/** Turns a path that starts at one folder into the same from another. */
export type MovePath = (name: string, use: 'name' | 'content') => string;

/** The same setup, with each path in it moved. FILE:LINE stays as it is if no such file exists. */
export function withPathsMoved(
	setup: Setup,
	move: MovePath,
	isFile: (name: string) => boolean,
): Setup {
	const {sources, options, answers, pairs} = setup;
	const afterAt = (text: string) =>
		text.startsWith('@') ? `@${move(text.slice(1), 'content')}` : text;
	const reference = (text: string) =>
		text.replace(/^.+(?=:\d+(?:#\d+)?$)/s, name => (isFile(name) ? move(name, 'name') : name));
	const isPath = (name: string) => !name.includes(',') && !sources.files?.[name];
	return {
		...setup,
		sources: {
			...sources,
			inventories: sources.inventories.map(name => (isPath(name) ? move(name, 'name') : name)),
			extraVars: sources.extraVars.map(text => afterAt(text)),
			rolesPath: sources.rolesPath?.map(name => move(name, 'name')),
			factCache: sources.factCache && move(sources.factCache, 'content'),
		},
		options: {...options, ...(options.limit && {limit: afterAt(options.limit)})},
		answers: answers.map(answer => {
			if (answer.kind === 'result') {
				return {...answer, task: reference(answer.task)};
			}

			return answer.kind === 'assumption' ? {...answer, at: reference(answer.at)} : answer;
		}),
		pairs: {
			drain: pairs.drain.map(text => reference(text)),
			return: pairs.return.map(text => reference(text)),
			notPair: pairs.notPair.map(text => reference(text)),
		},
	};
}

/**
 * From one folder's view to another's. With `root`, a file whose content would become variables
 * must lie under it: the project file is read unasked, and must not reach into the user's other
 * files.
 */
export const mover =
	(from: Disk, to: Disk, root?: string): MovePath =>
	(name, use) => {
		const location = from.resolve(name);
		if (root && use === 'content' && !isUnder(from.realPath(root), from.realPath(location))) {
			throw new InputError(`"${name}" lies outside the project.`, {
				hint: 'Give it on the command line instead.',
			});
		}

		return to.nameOf(location).replaceAll(path.sep, '/');
	};
