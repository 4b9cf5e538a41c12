"""Who may use each operation and route.

A row has one cell a caller, in the order of `CALLERS`. `+` is let in, whatever then becomes of the request itself.
`1` is 401, `3` is 403, `4` is 404, and `>` is sent to sign in.
"""

CALLERS = ("stranger", "outsider", "guest", "viewer", "reviewer", "agent", "admin")
"""The outsider has an account and another project. The agent's token is the reviewer's, scoped to this project."""


def _rows(text):
    return {" ".join(words[:-7]): words[-7:] for words in map(str.split, text.strip().splitlines())}


OPERATIONS = _rows("""
    activate         1 4 + 3 + + +
    add_webhook      1 3 3 3 3 3 +
    approval         1 4 + + + + +
    approve          1 4 + 3 + 3 +
    await_proposal   1 4 3 3 + + +
    batch            1 4 + + + + +
    build_status     1 4 + + + + +
    cancel           1 + + + + + +
    check_map        1 4 + + + + +
    compare          1 4 + + + + +
    declare          1 4 + 3 + + +
    delete_mark      1 4 + 3 + + +
    delete_project   1 4 3 3 3 3 +
    describe         1 4 + + + + +
    drafts           1 4 + + + 3 +
    echo             1 4 3 3 + + +
    edit_mark        1 4 + 3 + + +
    edit_project     1 4 3 3 3 3 +
    export           1 4 + + + + +
    export_project   1 4 3 3 3 3 +
    feature          1 4 + + + + +
    finish           1 4 + 3 + + +
    fit              1 4 + + + + +
    gate             1 4 3 3 + + +
    gate_status      1 4 + + + + +
    import_project   1 + 3 + + 3 +
    inspect          1 + + + + + +
    invite           1 4 3 3 + + +
    job              1 + + + + + +
    mark             1 4 + 3 + + +
    marks            1 4 + + + + +
    measure          1 4 + + + + +
    members          1 4 3 + + + +
    open             1 4 + 3 + + +
    original         1 4 + + + + +
    phone            1 3 3 3 3 3 +
    pick             1 4 + + + + +
    place_mark       1 4 + 3 + 3 +
    precheck         1 + + + + + +
    preview          1 4 + + + + +
    profiles         1 + + + + + +
    projects         1 + + + + + +
    propose          1 4 3 3 + 3 +
    query            1 4 + + + + +
    read             1 4 + + + + +
    remove_member    1 4 3 3 3 3 +
    remove_webhook   1 3 3 3 3 3 +
    render           1 4 + + + + +
    reply            1 4 + 3 + + +
    report           1 4 + + + + +
    report_build     1 4 3 3 + + +
    retain           1 4 + 3 + + +
    retract          1 4 + 3 + + +
    retry_webhook    1 3 3 3 3 3 +
    revoke_invite    1 4 3 + + + +
    save_profile     1 3 3 3 3 3 +
    scene            1 4 + + + + +
    search           1 4 + + + + +
    section          1 4 + + + + +
    set_member       1 4 3 3 3 3 +
    source           1 4 3 + + + +
    status           1 4 + + + + +
    submissions      1 4 + + + + +
    submit           1 4 + 3 + 3 +
    test_webhook     1 3 3 3 3 3 +
    timeline         1 4 + + + + +
    unlock           1 4 + 3 + + +
    upload_url       1 + + + + + +
    validate         1 4 + + + + +
    wait             1 4 + + + + +
    webhooks         1 3 3 3 3 3 +
""")

# By method and Django's pattern. A token opens no page, so there an agent fares as a stranger does.
ROUTES = _rows("""
    GET /                                                           1 + + + + 1 +
    GET /p/<str:name>                                               1 4 + + + 1 +
    GET /join/<str:secret>                                          + + + + + + +
    GET /sign-in                                                    + + + + + + +
    POST /sign-in/oidc                                              4 4 4 4 4 4 4
    GET /sign-in/oidc/callback                                      3 3 3 3 3 3 3
    GET /sign-out                                                   + + + + + + +
    GET /healthz                                                    + + + + + + +
    GET /metrics                                                    4 4 4 4 4 4 4
    GET /settings                                                   + + + + + + +
    GET /settings/                                                  + + + + + + +
    GET /settings/tokens                                            1 + 3 + + 1 +
    POST /settings/tokens/<int:number>/revoke                       1 4 3 4 + 1 +
    GET /settings/account                                           1 + 3 + + 1 +
    GET /settings/people                                            1 3 3 3 3 1 +
    POST /settings/people/<int:number>/<str:action>                 1 3 3 3 3 1 +
    POST /settings/people/links/<int:number>/withdraw               1 3 3 3 3 1 +
    GET /settings/webhooks/                                         1 3 3 3 3 1 +
    POST /settings/webhooks/<int:number>/test                       1 3 3 3 3 1 +
    POST /settings/webhooks/<int:number>/retry                      1 3 3 3 3 1 +
    POST /settings/webhooks/<int:number>/remove                     1 3 3 3 3 1 +
    GET /admin/login/                                               1 3 3 3 3 1 +
    GET /admin/logout/                                              + + + + + + +
    GET /admin/password_change/                                     + + + + + + +
    GET /api/v1/                                                    4 4 4 4 4 4 4
    GET /api/v1/openapi.json                                        + + + + + + +
    POST /api/v1/uploads                                            1 + + + + + +
    POST /api/v1/validations                                        1 + + + + + +
    GET /api/v1/search                                              1 + + + + + +
    GET /api/v1/projects/<project>/artifacts/<artifact>/display     1 4 + + + + +
    GET /api/v1/projects/<project>/thumbnail                        1 4 + + + + +
    GET /api/v1/downloads/<signed>                                  + + + + + + +
    POST /api/v1/local/link                                         1 3 3 3 3 3 3
    POST /api/v1/local/stop                                         1 3 3 3 3 3 3
    GET /^api/                                                      4 4 4 4 4 4 4
""")
HISTORY = _rows("every page of the admin   > > > > > > +").popitem()[1]
SOCKET = _rows("a project's socket         1 4 + + + + +").popitem()[1]
MCP = _rows("which takes no cookie         1 1 1 1 1 + 1").popitem()[1]
