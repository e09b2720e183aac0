import {exitCodes, InputError} from '../../base/input-error.js';
import type {Position, SourceFile} from '../../base/position.js';

type Option = {text: string; readonly at: Position};
export type Sections = Map<string, Map<string, Option>>;

export const badConfig = (message: string, at?: Position, hint?: string) =>
	new InputError(message, {at, hint, exitCode: exitCodes.badOption});

/**
 * The dialect of Python's configparser: `=` or `:`, indented continuation lines, and ` ;` before a
 * comment.
 */
export function parseSections(file: SourceFile): Sections {
	const sections: Sections = new Map();
	let section: Map<string, Option> | undefined;
	let option: Option | undefined;
	for (const [index, raw] of file.text.split('\n').entries()) {
		const line = raw.replace(/(?:^|\s);.*/, '').trim();
		const at = {file, line: index + 1, column: raw.search(/\S/) + 1};
		if (line === '' || line.startsWith('#')) {
			continue;
		}

		const header = /^\[(.+)]/.exec(line)?.[1];
		const divider = line.search(/[=:]/);
		if (option && at.column > option.at.column) {
			option.text += `\n${line}`;
		} else if (header !== undefined) {
			if (sections.has(header)) {
				throw badConfig(`The section [${header}] appears twice.`, at, 'Join the two.');
			}

			section = new Map();
			sections.set(header, section);
			option = undefined;
		} else if (section && divider > 0) {
			const name = line.slice(0, divider).trim().toLowerCase();
			if (section.has(name)) {
				throw badConfig(`${name} is set twice in this section.`, at, 'Remove one of the two.');
			}

			option = {text: line.slice(divider + 1).trim(), at};
			section.set(name, option);
		} else {
			throw section
				? badConfig('This line is not a setting.', at, 'Write "name = value".')
				: badConfig('This line is in no section.', at, 'Put [defaults] above it.');
		}
	}

	return sections;
}

/** An option by its name, with its section and a dot before it unless that is `defaults`. */
export function optionIn(sections: Sections, fullName: string): Option | undefined {
	const [name, section = 'defaults'] = fullName.split('.').reverse() as [string, string?];
	const options = sections.get(section);
	return options && (options.get(name) ?? sections.get('DEFAULT')?.get(name));
}
