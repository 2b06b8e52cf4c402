export async function tablesPage() {}
