import {parse, stringify} from 'yaml';
import type {Files, Invocation} from './case.js';

type Tree = unknown;

const isMapping = (tree: Tree): tree is Record<string, Tree> =>
	typeof tree === 'object' && tree !== null && !Array.isArray(tree);
const isList = (tree: Tree): tree is Tree[] => Array.isArray(tree);

const filesWhere = (files: Files, isKept: (name: string) => boolean): Files =>
	Object.fromEntries(Object.entries(files).filter(([name]) => isKept(name)));

const taskLists = [
	'pre_tasks',
	'tasks',
	'post_tasks',
	'handlers',
	'roles',
	'dependencies',
	'block',
	'rescue',
	'always',
];

/** Without one of these, a play or a task is only broken. */
const isEssential = (key: string) =>
	['name', 'hosts', 'role', 'block', 'file', 'gather_facts'].includes(key) || key.includes('.');

/** What could take a block's or an include's place. */
function contentsOf(entry: Tree, files: Files): Tree[] | undefined {
	if (!isMapping(entry)) {
		return undefined;
	}

	const source =
		entry['ansible.builtin.import_tasks'] ??
		entry['ansible.builtin.include_tasks'] ??
		entry.import_playbook;
	const file = isMapping(source) ? source.file : source;
	const text = Object.entries(files).find(([name]) => name.split('/').at(-1) === file)?.[1];
	const contents: Tree = text ? parse(text) : entry.block;
	return isList(contents) ? contents : undefined;
}

function* withoutEntries(tree: Tree, files: Files): Generator {
	if (isList(tree)) {
		for (const [index, entry] of [...tree.entries()].reverse()) {
			yield tree.toSpliced(index, 1);
			const contents = contentsOf(entry, files);
			if (contents) {
				yield tree.toSpliced(index, 1, ...contents);
			}

			for (const smaller of withoutEntries(entry, files)) {
				yield tree.with(index, smaller);
			}
		}
	} else if (isMapping(tree)) {
		for (const key of taskLists.filter(key => key in tree).reverse()) {
			if (!isEssential(key)) {
				yield {...tree, [key]: undefined};
			}

			for (const smaller of withoutEntries(tree[key], files)) {
				yield {...tree, [key]: smaller};
			}
		}
	}
}

function* withoutKeywords(tree: Tree): Generator {
	if (isList(tree)) {
		for (const [index, entry] of tree.entries()) {
			for (const smaller of withoutKeywords(entry)) {
				yield tree.with(index, smaller);
			}
		}
	} else if (isMapping(tree)) {
		for (const [key, value] of Object.entries(tree)) {
			if (!isEssential(key) && !taskLists.includes(key)) {
				yield {...tree, [key]: undefined};
			}

			for (const smaller of taskLists.includes(key) || /include_|apply/.test(key)
				? withoutKeywords(value)
				: []) {
				yield {...tree, [key]: smaller};
			}
		}
	}
}

function inEachFile(reduce: (tree: Tree, files: Files) => Iterable<Tree>) {
	return function* (invocation: Invocation): Generator<Invocation> {
		const names = Object.keys(invocation.files)
			.filter(name => name.endsWith('.yml'))
			.sort((a, b) => Number(b === 'site.yml') - Number(a === 'site.yml'));
		for (const name of names) {
			for (const smaller of reduce(
				parse(invocation.files[name]!, {version: '1.1'}),
				invocation.files,
			)) {
				yield {
					...invocation,
					files: {...invocation.files, [name]: stringify(smaller, {version: '1.1', lineWidth: 0})},
				};
			}
		}
	};
}

function* withoutFlags(invocation: Invocation): Generator<Invocation> {
	// Where a fact is not given, Ansible has none and rollscope has its profile's.
	const asksFacts = /\bansible_(?!play_|failed_)/.test(Object.values(invocation.files).join('\n'));
	for (const [index, word] of invocation.args.entries()) {
		const isFirstInventory = index === invocation.args.indexOf('-i');
		const isNeeded =
			isFirstInventory || word === '--ansible-version' || (word === '--fact' && asksFacts);
		if (word.startsWith('-') && !isNeeded) {
			yield {
				...invocation,
				args: invocation.args.toSpliced(index, invocation.args[index + 1]?.startsWith('-') ? 1 : 2),
			};
		}
	}
}

function* withoutHosts(invocation: Invocation): Generator<Invocation> {
	const lines = invocation.files['hosts.ini']?.split('\n') ?? [];
	const hostOn = (line: string) => /^\w+(?= |$)/.exec(line)?.[0];
	for (const host of new Set(
		lines
			.map(line => hostOn(line))
			.filter(Boolean)
			.reverse(),
	)) {
		yield {
			...invocation,
			files: {
				...invocation.files,
				'hosts.ini': lines.filter(line => hostOn(line) !== host).join('\n'),
			},
		};
	}
}

function* withoutFiles(invocation: Invocation): Generator<Invocation> {
	for (const name of Object.keys(invocation.files).filter(name =>
		/^ansible\.cfg|^sites\/|_vars\/|role\d+\/(?!tasks)/.test(name),
	)) {
		yield {...invocation, files: filesWhere(invocation.files, other => other !== name)};
	}
}

/** Without the task files, variable files and roles that nothing names any more. */
export function pruned(invocation: Invocation): Invocation {
	const text = Object.values(invocation.files).join('\n');
	const isNamed = (file: string) =>
		[...file.matchAll(/\b(?:part|handler|extra|play|role)\d+|^rollout\.yml/g)].every(([name]) =>
			new RegExp(String.raw`\b${name}\b`).test(text),
		);
	const files = filesWhere(invocation.files, isNamed);
	return Object.keys(files).length < Object.keys(invocation.files).length
		? pruned({...invocation, files})
		: invocation;
}

/**
 * Each lists the invocations that are one cut smaller. Those that save the most recording time come
 * first.
 */
export const reductions: ReadonlyArray<(invocation: Invocation) => Iterable<Invocation>> = [
	withoutFlags,
	withoutHosts,
	inEachFile(withoutEntries),
	withoutFiles,
	inEachFile(withoutKeywords),
];
