/** A file of a repository on GitHub, at a commit where it has since moved. */
export const github = (repository: string, file: string, commit = 'HEAD'): string =>
	`https://github.com/${repository}/blob/${commit}/${file}`;

/** A module of the ansible-collections organisation, whose file holds its documentation. */
export const collection = (name: string, module: string, tag?: string): string =>
	github(`ansible-collections/${name}`, `plugins/modules/${module}.py`, tag);

export const builtin = (module: string): string =>
	github('ansible/ansible', `lib/ansible/modules/${module}.py`);

export const windowsCmdlet = (page: string): string =>
	github('MicrosoftDocs/windows-powershell-docs', `docset/winserver2025-ps/${page}.md`);
