import {usageError} from '../../setup/fault-flags.js';
import {printable} from '../../base/printable.js';
import {catalogueOf, type CatalogueEntry} from '../../scenario/course/catalogue.js';
import {bundledScenarioFiles} from '../../scenario/find.js';
import type {CommandContext} from '../context.js';
import {findTarget} from '../arguments/find-target.js';
import type {Arguments} from '../arguments/parse-arguments.js';
import {printableJson} from '../run/json.js';

function listing(entries: readonly CatalogueEntry[], isBundled: boolean): string {
	const wordOf = ({name, file}: CatalogueEntry) => (isBundled ? name : file.name);
	const width = Math.max(...entries.map(entry => wordOf(entry).length));
	const lines = entries.flatMap((entry, index) => [
		...(entry.chapter === entries[index - 1]?.chapter ? [] : ['', entry.chapter]),
		`  ${wordOf(entry).padEnd(width)}  ${entry.title}`,
	]);
	return `${[...lines.slice(1), '', `Open one with: rollscope ${wordOf(entries[0]!)}`].map(line => printable(line)).join('\n')}\n`;
}

/** `rollscope lessons`: the bundled scenarios, or those in a folder. */
export default async function lessons(args: Arguments, context: CommandContext): Promise<number> {
	const found = findTarget(args, context);
	if (args.positionals.length > (found?.kind === 'folder' ? 1 : 0)) {
		throw usageError(
			`${args.positionals.at(-1)} is not a folder of scenarios.`,
			'With no folder, the bundled lessons are listed.',
		);
	}

	const entries = catalogueOf(
		found?.kind === 'folder' ? found.files : bundledScenarioFiles(context.machine),
	);
	await context.print([
		args.has('json')
			? `${printableJson(entries.map(({name, title}) => ({name, title})))}\n`
			: listing(entries, !found),
	]);
	return 0;
}
