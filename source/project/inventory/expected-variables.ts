// A checkout often lacks what each site fills in for itself, and shows where that belongs.
import {path} from '../../base/platform.js';
import type {SourceFile} from '../../base/position.js';
import {outermost} from '../files/project-folders.js';
import {filesUnder, peekAt} from '../files/search-project.js';
import type {Loader} from '../playbook/context.js';
import type {Roster} from './roster.js';

/** Says where a real run has a variable from, in words that can follow "your". */
type Expectation = (variable: string) => string | undefined;

/** The part of a name that marks a file to be copied, as in `vault.yml.example`. */
const sampleMark = /[._-](?:example|sample|dist|template)(?=(?:\.ya?ml)?$)/;
const varsFolder = /(?:^|[/\\])(?:group|host)_vars[/\\]/;

/** The variables of samples whose copy the run would read, and which nobody has copied. */
function fromSamples({reader: {disk}, folders, roots}: Loader): Expectation {
	const root = disk.realPath(outermost(folders));
	const isInUse = (copy: string) =>
		varsFolder.test(copy)
			? roots.includes(copy.split(varsFolder, 1)[0]!)
			: /\.ya?ml$/.test(copy) &&
				disk.filesRead().some(({text}) => text.includes(path.basename(copy)));
	function isUncopied(name: string): boolean {
		const copy = path.join(root, name.replace(sampleMark, ''));
		return sampleMark.test(name) && !disk.kindOf(copy) && isInUse(copy);
	}

	const copies = new Map(
		filesUnder(root, {test: isUncopied}, disk).flatMap(file => {
			const copy = path.basename(file.path).replace(sampleMark, '');
			return (file.text.match(/^\w+(?=:)/gm) ?? []).map(name => [name, copy] as const);
		}),
	);
	return variable => copies.get(variable);
}

const mentionOfVault = /ansible[ -]vault|vault[_-]pass|vault\.ya?ml/i;

/** By convention, a vault's variables start with `vault_`. So do those about a Vault server. */
function fromVault({reader: {disk}, folders}: Loader): Expectation {
	let usesVault: boolean | undefined;
	return variable => {
		if (!variable.startsWith('vault_')) {
			return undefined;
		}

		const files = /^(?:readme(?:\.\w+)?|\.gitignore|ansible\.cfg)$/i;
		usesVault ??= peekAt(folders, files, disk).some(({text}) => mentionOfVault.test(text));
		return usesVault ? 'vault' : undefined;
	};
}

/** Other files that git leaves out, such as a local.yml, are ones that a run can do without. */
const siteFile = /^(?:[\w./-]*\/)?group_vars\/all(?:\.ya?ml|\/|\/[\w.-]*(?:vault|secret)[\w.-]*)?$/;

/** A file of every host's variables that git is told to leave out, and that is not here. */
function fromIgnoredFile({reader: {disk}, folders}: Loader): Expectation {
	const [missing] = peekAt(folders, /^\.gitignore$/, disk).flatMap(file =>
		file.text
			.split('\n')
			.map(line => line.trim())
			.filter(line => siteFile.test(line) && !disk.kindOf(path.join(file.path, '..', line))),
	);
	return () => missing;
}

const manual = /\.(?:md|rst)$/i;
const inventoryFolder = /(?:^|\/)(?:(?:group|host)_vars|inventor\w+|molecule|examples?|samples?)\//;
const inventoryFile = /(?:^|\/)(?:hosts|inventory)[^/]*$|\.(?:example|sample)$/;
const telling = new RegExp(
	[manual, inventoryFolder, inventoryFile].map(({source}) => source).join('|'),
);

/** A manual may name a variable in any way, but an inventory has to set it. */
const namesIn = (file: SourceFile) =>
	file.text.match(manual.test(file.name) ? /\w+/g : /\b\w+(?=["']?[ \t]*[:=])/g) ?? [];

/** Made-up hosts lack what the project's manuals and its other inventories give to real ones. */
function fromInventory(
	{reader: {disk}, folders, codeFolders}: Loader,
	roster: Roster,
): Expectation {
	// What these hosts' own groups are given has been read, and was not meant for the host that
	// failed.
	function isOfOwnGroup(file: SourceFile): boolean {
		const [, folder, group] = /^(.*)[/\\]group_vars[/\\]([^/\\.]+)/.exec(file.path) ?? [];
		const isOwn = (each: string) => disk.realPath(each) === path.normalize(folder!);
		return (
			group !== undefined &&
			roster.tree.groups.has(group) &&
			[...codeFolders].some(each => isOwn(each))
		);
	}

	const files = filesUnder(outermost(folders), telling, disk).filter(file => !isOfOwnGroup(file));
	const names = new Set(files.flatMap(file => namesIn(file)));
	return variable => (names.has(variable) ? 'inventory' : undefined);
}

/** Where the project shows that a real run has a variable which nothing here defines. */
export function expectedVariables(loader: Loader, madeUpHosts: Roster | undefined): Expectation {
	const expectations = [
		fromSamples(loader),
		fromVault(loader),
		...(madeUpHosts ? [fromInventory(loader, madeUpHosts)] : []),
		fromIgnoredFile(loader),
	];
	return variable => expectations.map(sourceOf => sourceOf(variable)).find(Boolean);
}
