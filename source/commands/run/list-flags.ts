import {printable} from '../../base/printable.js';
import {previewPlays, type PlayPreview, type RunOptions} from '../../engine/index.js';
import {sectionsOf} from '../../project/playbook/load-blocks.js';
import type {Node, Task} from '../../project/playbook.js';
import type {Project} from '../../project/project.js';
import type {Arguments} from '../arguments/parse-arguments.js';

const tagList = (tags: Iterable<string>, separator = ', ') =>
	`[${printable([...new Set(tags)].sort().join(separator))}]`;

/** Ansible lists no task of a rescue or an always. */
const mainTasks = (nodes: readonly Node[]): Task[] =>
	nodes.flatMap(node => (node.kind === 'block' ? mainTasks(node.tasks) : [node]));

function* playLines(
	{play, name, pattern, hosts, tags, tasks: all, error}: PlayPreview,
	number: number,
	args: Arguments,
): Generator<string> {
	if (error) {
		throw error;
	}

	const title = `play #${number} (${printable(pattern)}): ${printable(name)}`;
	yield `\n  ${title}\tTAGS: ${tagList(tags, ',')}\n`;
	if (args.has('list-hosts')) {
		const patterns = Array.isArray(play.hosts.value) ? pattern.split(',') : [pattern];
		yield `    pattern: [${patterns.map(each => `'${printable(each)}'`).join(', ')}]\n`;
		yield `    hosts (${hosts.length}):\n`;
		yield* hosts.map(host => `      ${printable(host.name)}\n`);
	}

	const listed = new Set(mainTasks(sectionsOf(play)));
	const tasks = all.filter(({task}) => listed.has(task));
	if (args.has('list-tasks')) {
		yield '    tasks:\n';
		for (const {task, name, tags} of tasks) {
			const title = printable(task.name === undefined ? task.action : name);
			yield `      ${title}\tTAGS: ${tagList(tags)}\n`;
		}
	}

	if (args.has('list-tags')) {
		yield `      TASK TAGS: ${tagList(tasks.flatMap(task => task.tags))}\n`;
	}
}

/** --list-hosts, --list-tasks, --list-tags and --syntax-check, as ansible-playbook prints them. */
export function* listing(
	project: Project,
	options: RunOptions,
	args: Arguments,
): Generator<string> {
	// With no tags chosen or skipped, --list-tags also shows what is tagged never.
	const isUnfiltered = [options, project.config].every(
		({tags, skipTags}) => !tags?.length && !skipTags?.length,
	);
	const tags = args.has('list-tags') && isUnfiltered ? ['all', 'never'] : options.tags;
	const previews = args.has('syntax-check') ? [] : previewPlays(project, {...options, tags});
	for (const [index, playbook] of project.sources.playbooks.entries()) {
		yield `\nplaybook: ${printable(playbook)}\n`;
		for (const [place, preview] of previews.filter(({play}) => play.playbook === index).entries()) {
			yield* playLines(preview, place + 1, args);
		}
	}
}
